package settings

import (
	"slices"
	"strings"
)

// WasGiven reports that a flag, a file or a cluster has set the key, and no default.
func (r Resolved) WasGiven(key Key) bool {
	origin := r.Origins[key.JSON()]
	return origin != "" && origin != Assumed && !strings.HasPrefix(origin, "default of")
}

// Values resolve to r's settings without its input. They leave out the defaults that would come back, so that
// those follow a change as they would in Kafka: acks=all turns the Java client's idempotence on again.
func (r Resolved) Values() []Value {
	valuesOf := func(wanted func(Key) bool) (values []Value) {
		for _, key := range Keys() {
			if text := r.Settings.Text(key); text != "" && wanted(key) {
				values = append(values, Value{Key: key, Text: text, Rank: RankOverride, Origin: r.Origins[key.JSON()]})
			}
		}
		return values
	}
	again, err := Resolve(valuesOf(r.WasGiven))
	return valuesOf(func(key Key) bool {
		return r.WasGiven(key) || err != nil || again.Settings.Text(key) != r.Settings.Text(key)
	})
}

// With is r after some changes. It keeps what the input says besides the settings, and drops the open facts.
func (r Resolved) With(changes ...Value) (Resolved, error) {
	changed, err := Resolve(Replacing(r.Values(), changes))
	if label, _, found := strings.Cut(r.Name, "acks="+r.Settings.Text(Acks)+" rf="); found {
		changed.Name = label + changed.Name
	}
	changed.Timers, changed.Hosted, changed.Unread, changed.Warnings = r.Timers, r.Hosted, r.Unread, slices.Clip(changed.Warnings)
	for _, u := range r.Unread {
		changed.Warnings = append(changed.Warnings, u.String())
	}
	return changed, err
}
