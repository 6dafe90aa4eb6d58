package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kafkamc/fault"
	"kafkamc/internal/settings/clients"
	"kafkamc/internal/settings/release"
	"kafkamc/internal/text/names"
	"kafkamc/invariants"
	"kafkamc/model"
	"kafkamc/pipeline"
)

// shells has the generator of each shell's script. A script runs the program at each press of Tab.
var shells = map[string]func(root *cobra.Command, w io.Writer) error{
	"bash": func(root *cobra.Command, w io.Writer) error { return root.GenBashCompletionV2(w, false) },
	"fish": func(root *cobra.Command, w io.Writer) error { return root.GenFishCompletion(w, true) },
	"zsh":  (*cobra.Command).GenZshCompletion,
}

func completionCommand() (*cobra.Command, setupFunc) {
	return &cobra.Command{
		Use:       "completion SHELL",
		ValidArgs: slices.Sorted(maps.Keys(shells)),
		Short:     "print the script that completes commands and flags in bash, zsh or fish",
		Long: `Print a completion script for bash, zsh or fish. It is for the name under which you ran mc, so it
also serves a copy that you have renamed. Bash needs the package bash-completion, and zsh compinit.`,
		Example: `source <(mc completion bash)
source <(mc completion zsh)
mc completion fish > ~/.config/fish/completions/mc.fish`,
	}, func(*pflag.FlagSet) runFunc { return printCompletion }
}

// programName restricts the name, since it becomes part of the script's code.
var programName = regexp.MustCompile(`^\w[\w-]*$`)

func printCompletion(_ context.Context, con *console, args []string) (exitCode, error) {
	if len(args) != 1 {
		return exitBadInput, errors.New(`name one shell, as in "mc completion bash"`)
	}
	known := slices.Sorted(maps.Keys(shells))
	i, err := names.Index("shell", args[0], known)
	if err != nil {
		return exitBadInput, err
	}
	name := strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
	if !programName.MatchString(name) {
		return exitBadInput, fmt.Errorf("cannot complete a program called %q; give it a name of letters, digits, - and _", name)
	}
	return exitOK, shells[known[i]](&cobra.Command{Use: name}, con.stdout)
}

// addCompletions completes the values of flags. Where a path is expected, it leaves that to the shell.
func addCompletions(cmd *cobra.Command) {
	if cmd.Use == cmd.Name() {
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		// Shells show the usage as it is, so its backquotes must go. The help still needs the word in them.
		placeholder, usage := pflag.UnquoteUsage(flag)
		flag.Usage = usage
		_ = cmd.Flags().SetAnnotation(flag.Name, placeholderAnnotation, []string{placeholder}) // The flag exists.
		if placeholder != "FILE" && placeholder != "DIR" {
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, completeValue(flag, placeholder, flagValues(cmd, flag)))
		}
	})
}

// completeValue offers only the values that the flag accepts, since that differs between commands. In a list
// it completes the last item.
func completeValue(flag *pflag.Flag, placeholder string, values []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
		var before string
		if placeholder == "LIST" || strings.HasSuffix(placeholder, ",...") {
			before = typed[:strings.LastIndex(typed, ",")+1]
		}
		for _, value := range values {
			if strings.HasPrefix(before+value, typed) && !slices.Contains(strings.Split(before, ","), value) && flag.Value.Set(value) == nil {
				offers = append(offers, before+value)
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
}

func flagValues(cmd *cobra.Command, flag *pflag.Flag) []string {
	if isSwitch(flag) {
		return []string{"true", "false"}
	}
	ofPipeline := map[string][]string{}
	if p := pipeline.Protocol; cmd.Name() == p.Name {
		ofPipeline = map[string][]string{"client": pipeline.Clients(), "faults": spell(p.Faults.List()...), "property": spell(p.Properties...)}
	}
	for _, key := range pipeline.Keys {
		if key.Values != nil {
			ofPipeline[key.Name] = key.Values
		}
	}
	if values, ok := ofPipeline[flag.Name]; ok {
		return values
	}
	var faults []fault.Kind
	for kind := range model.FaultKinds {
		faults = append(faults, kind)
	}
	return map[string][]string{
		"acks":     spell(model.Acks0, model.Acks1, model.AcksAll),
		"client":   clients.Names(),
		"faults":   spell(faults...),
		"format":   spell(append(slices.Clone(allFormats), formatPatch)...),
		"kafka":    spell(append(release.LinesBefore(release.Newest), release.Newest)...),
		"property": spell(invariants.All()...),
		"timing":   model.TimingNames(),
		"without":  release.AllGuards().Names(),
	}[flag.Name]
}

func spell[T any](values ...T) (words []string) {
	for _, value := range values {
		words = append(words, fmt.Sprint(value))
	}
	return words
}
