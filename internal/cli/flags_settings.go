package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"kafkamc/internal/settings"
	"kafkamc/internal/settings/clients"
	"kafkamc/internal/settings/release"
	"kafkamc/internal/sources"
	"kafkamc/internal/sources/live"
	"kafkamc/model"
)

// settingsFlags say which configurations to look at.
type settingsFlags struct {
	// overrides has one entry for each settings flag given.
	overrides []settings.Override
	topics    []string
	profile   string
	strict    bool
	cluster   live.Options
	// bounds is nil for a command that searches nothing.
	bounds *boundsFlags
}

// addSettingsFlags declares a flag for each setting, and those that pick from files.
func addSettingsFlags(flags *pflag.FlagSet) *settingsFlags {
	f := &settingsFlags{}
	section(flags, "More settings (any flag overrides the files)", func(flags *pflag.FlagSet) { f.declare(flags) })
	section(flags, "Sources of settings", func(flags *pflag.FlagSet) {
		flags.StringArrayVar(&f.topics, "topic", nil, "take only the topic `NAME`, which may be a glob; repeat it for more")
		flags.BoolVar(&f.strict, "strict", false, "refuse an assumed release, RF or client, and input with any warning")
		f.declareSources(flags)
	})
	return f
}

func (f *settingsFlags) declareSources(flags *pflag.FlagSet) {
	joinedFlag(flags, &f.profile, "profile", "take only the Spring profile `NAME`")
	joinedFlag(flags, &f.cluster.BootstrapServer, "bootstrap-server",
		"read the topics of the live cluster at `HOST:PORT`, changing nothing")
	flags.StringVar(&f.cluster.CommandConfig, "command-config", "",
		"a properties `FILE` with the TLS and SASL settings for that cluster, as Kafka's own tools take")
}

// declare adds a flag for each setting. Those in lists take several values.
func (f *settingsFlags) declare(flags *pflag.FlagSet, lists ...settings.Key) {
	for _, key := range settings.Keys() {
		if slices.Contains(lists, key) {
			f.declareOne(flags, key, listUsage[key], ",")
		} else {
			f.declareOne(flags, key, settingUsage(key), key.Separator())
		}
	}
}

func (f *settingsFlags) declareOne(flags *pflag.FlagSet, key settings.Key, usage, between string) {
	if isSwitchSetting(key) {
		flags.BoolFunc(string(key), usage, func(text string) error {
			on, err := strconv.ParseBool(text)
			f.set(key, strconv.FormatBool(on), "")
			return err
		})
		return
	}
	flags.Func(string(key), usage, func(text string) error {
		f.set(key, text, between)
		return nil
	})
}

// set records a flag's value. If between is not empty, the value is a list with that separator, and a
// repeated flag adds to it. Otherwise the last value wins.
func (f *settingsFlags) set(key settings.Key, value, between string) {
	i := slices.IndexFunc(f.overrides, func(o settings.Override) bool { return o.Key == string(key) })
	switch {
	case i < 0:
		f.overrides = append(f.overrides, settings.Override{Key: string(key), Value: value, Origin: "--" + string(key)})
	case between != "":
		f.overrides[i].Value += between + value
	default:
		f.overrides[i].Value = value
	}
}

var listUsage = map[settings.Key]string{
	settings.Acks:   "a `LIST` of values for acks (default 0,1,all)",
	settings.RF:     "a `LIST` of replication factors (default 1,2,3)",
	settings.Kafka:  "a `LIST` of Kafka releases (default " + release.Newest.String() + ")",
	settings.MinISR: "a `LIST` of values for min.insync.replicas (default: 1 to each replication factor)",
}

// settingUsage is a setting's line in the help. One without a `placeholder` is a switch.
func settingUsage(key settings.Key) string {
	return map[settings.Key]string{
		settings.Acks:            "acks, a `VALUE` of 0, 1, all or -1 (default: the client's)",
		settings.Idempotence:     "enable.idempotence, or =false for off (default: the client's)",
		settings.Retries:         "retry a batch `N` times (default: the client's)",
		settings.MaxInFlight:     "at most `N` open requests on a connection (default: the client's)",
		settings.Client:          "the producer's library or product, as `NAME[:RELEASE]`: " + strings.Join(clients.Names(), ", ") + " (default java)",
		settings.FreshProducer:   "only a producer that is new to the partition, or =false for only an established one (default: both)",
		settings.Ephemeral:       "a broker that restarts may come back with an empty disk",
		settings.RF:              fmt.Sprintf("replication factor `N`, 1 to %d (default 3; 1 with a broker's file)", model.MaxRF),
		settings.MinISR:          "min.insync.replicas `N` (default 1)",
		settings.UncleanElection: "unclean.leader.election.enable",
		settings.Fsync:           "sync every batch to disk, as flush.messages=1 does",
		settings.Kafka:           fmt.Sprintf("the Kafka release `X.Y` (default %s)", release.Newest),
		settings.ELR:             "eligible leader replicas; --elr=false switches them off (default: as on a new cluster)",
		settings.ZooKeeper:       "a ZooKeeper controller (default: KRaft from 3.3)",
		settings.Without:         "take fixes out of Kafka, as `GUARD,...`: " + strings.Join(release.AllGuards().Names(), ", "),
		settings.Zones:           "the zone of each replica, as `ZONE,...`, which gives the replication factor; b1 leads",
		settings.Controllers:     "the zone of each controller voter, as `ZONE,...`, or combined (default: the quorum survives)",
		settings.Events:          "what happens, in order, as `'EVENT; ...'`, such as 'lag b2; crash b1; disk-loss b3'",
	}[key]
}

// input gathers every source of settings.
func (f *settingsFlags) input(ctx context.Context, con *console, paths []string) (in sources.Input, err error) {
	in = sources.Input{Paths: paths, Stdin: con.stdin, Topics: f.topics, Profile: f.profile, Overrides: f.overrides}
	in.ShowLayout = f.bounds == nil
	if !in.ShowLayout {
		question, _ := f.bounds.question() // The command reports bad bounds.
		in.AboutZones = question.Bounds.HasZoneFaults()
	}
	switch options := f.cluster; {
	case options.BootstrapServer != "":
		if len(f.topics) == 1 && !sources.IsGlob(f.topics[0]) {
			options.Topic = f.topics[0]
		}
		in.Cluster, err = live.Read(ctx, options)
	case options.CommandConfig != "":
		err = errors.New("--command-config needs --bootstrap-server")
	}
	return in, err
}

// load resolves the configurations in the files at paths, with the flags on top.
func (f *settingsFlags) load(ctx context.Context, con *console, paths []string) ([]settings.Resolved, error) {
	_, all, err := f.read(ctx, con, paths)
	return all, err
}

// read is like load, and also tells which files were read.
func (f *settingsFlags) read(ctx context.Context, con *console, paths []string) (*sources.Reading, []settings.Resolved, error) {
	input, err := f.input(ctx, con, paths)
	if err != nil {
		return nil, nil, err
	}
	reading, err := input.Read()
	if err != nil {
		return nil, nil, err
	}
	_, all, err := reading.Resolve(input)
	return reading, all, cmp.Or(err, f.refuseIfStrict(all...))
}

func (f *settingsFlags) refuseIfStrict(all ...settings.Resolved) error {
	if !f.strict {
		return nil
	}
	for _, resolved := range all {
		if err := resolved.Strict(func(string) bool { return false }); err != nil {
			return err
		}
	}
	return nil
}

// arguments returns these flags as a command line that selects the same configurations.
func (f *settingsFlags) arguments() []string {
	var args []string
	for _, o := range f.overrides {
		switch {
		case !isSwitchSetting(settings.Key(o.Key)):
			args = appendFlag(args, o.Key, o.Value)
		case o.Value == "true":
			args = append(args, "--"+o.Key)
		default:
			args = append(args, "--"+o.Key+"=false")
		}
	}
	for _, topic := range f.topics {
		args = appendFlag(args, "topic", topic)
	}
	return append(args, f.sourceArguments()...)
}

// sourceArguments are the flags of declareSources.
func (f *settingsFlags) sourceArguments() []string {
	args := appendFlag(nil, "profile", f.profile)
	args = appendFlag(args, "bootstrap-server", f.cluster.BootstrapServer)
	return appendFlag(args, "command-config", f.cluster.CommandConfig)
}

func isSwitchSetting(key settings.Key) bool { return !strings.Contains(settingUsage(key), "`") }
