package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"kafkamc/check"
	"kafkamc/internal/settings"
	"kafkamc/internal/text/markup"
	"kafkamc/invariants"
	"kafkamc/model"
)

// boundsFlags say what to look for, and how far.
type boundsFlags struct {
	limits     check.Limits
	properties []string
}

func addBoundsFlags(flags *pflag.FlagSet) *boundsFlags {
	f := &boundsFlags{}
	section(flags, "Bounds and properties", func(flags *pflag.FlagSet) {
		intFlag(flags, &f.limits.Records, "records",
			fmt.Sprintf("the producer sends `N` records, 1 to %d (default 2)", model.MaxRecords))
		intFlag(flags, &f.limits.MaxFaults, "max-faults",
			fmt.Sprintf("at most `N` faults in a run, 0 to %d (default 2, or the sum of the caps "+
				"when --faults caps every kind it names)", model.MaxFaults))
		var kinds []model.Fault
		for kind := range model.FaultKinds {
			kinds = append(kinds, kind)
		}
		listFlag(flags, &f.limits.Faults, "faults", "the faults to try, as `KIND[:MAX],...`: "+choices(kinds, model.Fault.Default))
		listFlag(flags, &f.properties, "property", "the properties to check, as `NAME,...`: "+
			choices(invariants.All(), func(p invariants.Property) bool { return slices.Contains(invariants.Defaults(), p) }))
	})
	return f
}

// choices lists names for the help, the default ones first.
func choices[T fmt.Stringer](all []T, isDefault func(T) bool) string {
	defaults := slices.DeleteFunc(slices.Clone(all), func(choice T) bool { return !isDefault(choice) })
	return markup.Join(defaults, ", ") + " (the default), " + markup.Join(slices.DeleteFunc(all, isDefault), ", ")
}

// question lacks only its settings.
func (f *boundsFlags) question() (check.Question, error) {
	bounds, err := f.limits.Bounds()
	if err != nil {
		return check.Question{}, err
	}
	if f.properties == nil {
		return check.Question{Bounds: bounds, Properties: invariants.Defaults()}, nil
	}
	properties, err := parseProperties(f.properties)
	return check.Question{Bounds: bounds, Properties: properties}, err
}

func parseProperties(names []string) ([]invariants.Property, error) {
	properties := make([]invariants.Property, len(names))
	for i, name := range names {
		if err := properties[i].UnmarshalText([]byte(name)); err != nil {
			return nil, err
		}
	}
	slices.Sort(properties)
	return slices.Compact(properties), nil
}

// questions asks the same question of each configuration.
func (f *boundsFlags) questions(configurations []settings.Resolved) ([]check.Question, error) {
	question, err := f.question()
	if err != nil {
		return nil, err
	}
	questions := make([]check.Question, len(configurations))
	for i, resolved := range configurations {
		question.Resolved = resolved
		questions[i] = question
	}
	return questions, nil
}

// arguments spells the flags again, for a command that asks the same question.
func (f *boundsFlags) arguments() []string {
	var args []string
	if f.limits.Records != nil {
		args = appendFlag(args, "records", strconv.Itoa(*f.limits.Records))
	}
	if f.limits.MaxFaults != nil {
		args = appendFlag(args, "max-faults", strconv.Itoa(*f.limits.MaxFaults))
	}
	args = appendFlag(args, "faults", strings.Join(f.limits.Faults, ","))
	return appendFlag(args, "property", strings.Join(f.properties, ","))
}
