package chain

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"kafkamc/check"
	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
	"kafkamc/pipeline"
)

// Isolation is the one setting of a hop that is about its input, and so is the reader of the hop before it.
const Isolation = string(source.AboutIsolation)

const (
	readCommitted   = "read_committed"
	readUncommitted = "read_uncommitted"
)

// Keys are those of a hop's settings.
func Keys() []string { return append(slices.Clone(pipeline.Protocol.Settings), Isolation) }

// Values are those that one of Keys can have, or nil if they are no fixed list.
func Values(key string) []string {
	if i := slices.Index(pipeline.Protocol.Settings, key); i >= 0 {
		return pipeline.Keys[i].Values
	}
	return []string{readCommitted, readUncommitted}
}

// OpenKeys are those that a verdict can depend on, besides the settings of a producer or a cluster.
func OpenKeys() []string { return append(Keys(), "in", "out") }

// A description is all that is known of one hop's settings.
type description struct {
	values map[string]setting
	unread []settings.Unread
	// unchecked is why the hop cannot be searched, if it cannot. mistake is set too if a value in a file is to blame.
	unchecked *settings.Unread
	mistake   *source.Error
}

// A setting has the likeliest value, which is empty for the default, and the others that fit the input.
type setting struct {
	value, origin string
	others        []string
}

// set takes settings as the table of meanings has them.
func (d *description) set(words, origin string) {
	for word := range strings.FieldsSeq(words) {
		key, list, _ := strings.Cut(word, "=")
		values := strings.Split(list, "|")
		d.values[key] = setting{values[0], origin, values[1:]}
	}
}

// describe goes from what the product leaves open, over the files, to what the request declares.
func (c Chain) describe(i int) description {
	h, d := c.Hops[i], description{values: map[string]setting{}}
	if d.set("isolation="+readUncommitted, check.Default); h.Section != nil {
		if _, produces := c.Cluster.Writes(h.Consumer); produces {
			d.set("effect=topic|external", settings.Assumed)
		} else {
			d.set("effect=external|topic", settings.Assumed)
		}
		d.set("reader="+readCommitted+"|"+readUncommitted+" "+products[h.Product], settings.Assumed)
	}
	declared := slices.Clone(h.Settings)
	for _, f := range c.fixes {
		if f.Hop == i && f.Site == InCode {
			declared = append(declared, settings.Override{Key: string(f.Key), Value: f.To})
		}
	}
	d.readConsumer(c.entries(i, declared), h)
	if h.out != nil {
		d.set("effect=topic", check.Given)
	}
	if i+1 < len(c.Hops) {
		d.values["reader"] = c.describe(i + 1).values[Isolation]
	}
	c.readCluster(&d)
	for _, o := range declared {
		d.values[o.Key] = setting{value: o.Value, origin: cmp.Or(o.Origin, check.Given)}
	}
	if strings.HasPrefix(d.values["client"].value, "kafka-go") { // It delivers aborted records at either level.
		d.set("isolation="+readUncommitted, check.Default)
	}
	d.doubt(h, declared)
	d.openClient(h)
	if _, err := d.bind(nil); err != nil && d.unchecked == nil && h.Section != nil {
		// It is the request's mistake, unless the files alone ask for something that is not modelled.
		c.Hops, c.fixes = []Hop{{Consumer: h.Consumer, in: h.in, out: h.out}}, nil
		if len(declared) == 0 || c.describe(0).unchecked != nil {
			d.unchecked = &settings.Unread{Place: h.Marker.String(), Cause: err.Error()}
		}
	}
	return d
}

// entries has the one that counts for each key of the consumer's files.
func (c Chain) entries(i int, declared []settings.Override) map[settings.Key]source.Entry {
	h, all := c.Hops[i], map[settings.Key]source.Entry{}
	if h.Section != nil {
		if id := c.Cluster.TransactionalID(h.Consumer); id != nil && (h.Product == "" || h.Product == "quarkus") {
			all[source.TransactionalID] = *id
		}
		for _, e := range h.Entries {
			all[e.Key] = e
		}
	}
	for _, o := range declared {
		if o.Key == string(settings.Client) {
			all[settings.Client] = source.Entry{Value: settings.Value{Key: settings.Client, Text: o.Value}}
		}
	}
	for _, f := range c.fixes {
		if f.Hop == i && f.Site == InConsumer {
			all[f.Key] = source.Entry{Value: settings.Value{Key: f.Key, Text: f.To}}
		}
	}
	return all
}

func (d *description) readConsumer(entries map[settings.Key]source.Entry, h Hop) {
	product := ""
	if h.Section != nil {
		product = h.Product
	}
	if _, named := entries[source.GroupID]; product == "spring-cloud-stream" && !named {
		d.set(anonymous, h.Marker.String())
	}
	known := map[settings.Key]bool{}
	for _, m := range meanings {
		e, has := entries[m.key]
		if !has || m.product != "*" && m.product != product {
			continue
		}
		matches := m.value.MatchString(e.Text) && (e.Err == nil || m.key == source.TransactionalID) // Any id will do.
		if known[m.key] = known[m.key] || matches; matches && (h.Section != nil || !strings.Contains(m.sets, "|")) {
			d.set(m.sets, e.Origin)
		}
	}
	d.values["client"] = setting{value: entries[settings.Client].Text, origin: entries[settings.Client].Origin}
	_, transactional := entries[source.TransactionalID]
	switch automatic := !strings.EqualFold(entries[source.AutoCommit].Text, "false"); {
	case transactional && product == "" && automatic && !strings.EqualFold(entries[source.AutoStore].Text, "false"):
		d.set("auto-commit=true", cmp.Or(entries[source.AutoCommit].Origin, check.Default))
	case transactional && product == "quarkus" && d.values["commit"].others != nil:
		d.set("commit=transaction background-rebalance=false", entries[source.CommitStrategy].Origin)
	}
	for _, key := range slices.Sorted(maps.Keys(known)) {
		if e := entries[key]; !known[key] {
			d.refuse(e)
		}
	}
}

// refuse is for a value that has no meaning. A placeholder without a value is only doubt, and so is a class or a strategy of the user's own.
func (d *description) refuse(e source.Entry) {
	name := cmp.Or(e.Name, string(e.Key))
	u := settings.Unread{Place: e.Origin, Cause: "mc does not know this value of " + name}
	if e.Err != nil {
		cause, _, _ := strings.Cut(e.Err.Error(), ", or --")
		u.Cause = name + ": " + cause
	}
	if slices.Contains([]settings.Key{source.AutoCommit, source.AutoStore, source.OffsetReset, source.Isolation, source.AckMode, source.Guarantee}, e.Key) && e.Err == nil {
		d.unchecked, d.mistake = &u, &source.Error{Place: e.Place, Cause: name + " cannot have this value"}
		u.Cause = d.mistake.Cause
	}
	d.unread = append(d.unread, u)
}

func (c Chain) readCluster(d *description) {
	brokers := c.Cluster.Brokers()
	r, err := c.resolve(brokers)
	if err != nil {
		return // The search of a log reports it.
	}
	kafka := setting{value: r.Settings.Kafka.String(), origin: r.Origins[settings.Kafka.JSON()]}
	for _, fact := range r.Open.Facts {
		if fact.Key == settings.Kafka {
			kafka.others = fact.Values
		}
	}
	if _, described := brokers.Describes(); described {
		// Raising the release does not raise the feature.
		d.set("transaction-version=|1", settings.Assumed)
	} else if kafka.origin == settings.Assumed {
		kafka.origin = check.Default
	}
	d.values["kafka"] = kafka
	if e, ok := c.Cluster.Internal(source.TransactionVersion); ok {
		d.values["transaction-version"] = setting{value: strings.Trim(e.Text, "2"), origin: e.Origin}
	}
	if slices.ContainsFunc(c.fixes, func(f Fix) bool { return f.Key == settings.Kafka }) {
		delete(d.values, "transaction-version")
	}
	if e, ok := c.Cluster.Internal(source.Verification); ok && !strings.EqualFold(e.Text, "true") {
		d.set("verification=false", e.Origin)
	}
}

// doubt adds the lines that may set something that the request does not declare.
func (d *description) doubt(h Hop, declared []settings.Override) {
	for _, doubt := range h.Doubts {
		keys := slices.DeleteFunc(slices.Clone(doubt.Keys), func(key settings.Key) bool {
			return slices.ContainsFunc(declared, func(o settings.Override) bool { return o.Key == string(key) })
		})
		if len(keys) == 0 {
			continue
		}
		u := settings.Unread{Place: doubt.Place.String(), Cause: doubt.Cause}
		if !strings.Contains(u.Cause, "; ") {
			u.Cause += "; to settle it, give --" + strings.Join(settings.Names(keys), ", --")
		}
		if d.unread = append(d.unread, u); h.Unread {
			d.unchecked = cmp.Or(d.unchecked, &u)
		}
	}
}

// openClient tries each release of a client that the files name without one.
func (d *description) openClient(h Hop) {
	client := d.values["client"]
	switch {
	case h.Section == nil:
		return
	case client.value == "":
		// librdkafka reads the same keys as Java, from the same kind of file.
		client.origin, client.others = settings.Assumed, slices.Concat(pipeline.ClientReleases("java"), pipeline.ClientReleases("librdkafka"))
	case !strings.Contains(client.value, ":"):
		client.others = pipeline.ClientReleases(client.value)
	}
	d.values["client"] = client
}

// bind takes the likeliest values but for the changes. It drops what does not apply to the others, since one
// declaration serves an application before and after an edit of its files.
func (d description) bind(changes map[string]string) (pipeline.Setup, error) {
	given := map[string]string{}
	for key, s := range d.values {
		given[key] = s.value
	}
	maps.Copy(given, changes)
	for _, key := range pipeline.Keys {
		if given[key.Name] == "" || key.Transactional && given["commit"] != "transaction" || key.Name == "reader" && given["effect"] == "external" {
			delete(given, key.Name)
		}
	}
	delete(given, Isolation)
	setup, err := pipeline.Protocol.Bind(given)
	if err != nil && given["verification"] == "false" { // Version 2 verifies whatever the broker's key says.
		delete(given, "verification")
		setup, err = pipeline.Protocol.Bind(given)
	}
	bound, _ := setup.(pipeline.Setup) // The protocol has no other.
	return bound, err
}

// origins say where each setting of the setup comes from.
func (d description) origins(setup pipeline.Setup) settings.Origins {
	origins := settings.Origins{}
	for _, s := range setup.Settings() {
		own := d.values[s.Key]
		differs := func(value string) bool {
			other, err := d.bind(map[string]string{s.Key: value})
			return err == nil && other.Model(1) != setup.Model(1)
		}
		if open := slices.ContainsFunc(own.others, differs); open && (s.Key != "client" || own.value == "") {
			own.origin = settings.Assumed
		} else if own.origin == settings.Assumed {
			own.origin = ""
		}
		origins[settings.Key(s.Key).JSON()] = cmp.Or(own.origin, check.Default)
	}
	return origins
}
