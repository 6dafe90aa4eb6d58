// Package cli is the command line of mc: a file for each command and for each group of flags.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kafkamc/internal/text/names"
)

// exitCode is how a command ended.
type exitCode int

const (
	exitOK       exitCode = 0
	exitViolated exitCode = 1 // a violation, or a mismatch with what was expected
	exitBadInput exitCode = 2
	exitUnknown  exitCode = 3
)

// setupFunc declares a command's flags, and returns what to run once they are parsed.
type setupFunc func(*pflag.FlagSet) runFunc

// runFunc carries out a command. Ctrl-C cancels ctx. An error is printed as one line and ends in
// exitBadInput, or in exitUnknown if it wraps context.Canceled or errCutShort.
type runFunc func(ctx context.Context, con *console, args []string) (exitCode, error)

// commands are in the order that help lists them. Their Long and Example texts are not wrapped, so keep to 100 columns.
func commands() []func() (*cobra.Command, setupFunc) {
	return []func() (*cobra.Command, setupFunc){
		checkCommand, matrixCommand, pipelineCommand, exploreCommand, adviseCommand, settingsCommand, initCommand,
		verifyCommand, docsCommand, traceCommand, mergeCommand, replayCommand, completionCommand,
	}
}

func commandNames() (all []string) {
	for _, declare := range commands() {
		cmd, _ := declare()
		all = append(all, cmd.Name())
	}
	return all
}

// Main runs mc with the arguments after the program's name, and returns the exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, stop := interruptContext()
	defer stop()
	con := newConsole(ctx, stdin, stdout, stderr)
	code, err := dispatch(ctx, con, args)
	if con.stdout.err != nil {
		err = fmt.Errorf("cannot write to standard output: %w", pathless(con.stdout.err))
	}
	switch {
	case err == nil:
		return int(code)
	case errors.Is(err, context.Canceled):
		con.fail(errors.New("interrupted"))
		return int(exitUnknown)
	case errors.Is(err, errCutShort):
		con.fail(err)
		return int(exitUnknown)
	default:
		con.fail(err)
		return int(exitBadInput)
	}
}

// interruptContext ends at the first request to stop. A second one kills the process as usual.
func interruptContext() (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

func dispatch(ctx context.Context, con *console, args []string) (code exitCode, err error) {
	if len(args) == 0 {
		fmt.Fprint(con.stderr, overview())
		return exitBadInput, nil
	}
	if args[0] == "--version" || args[0] == "version" {
		fmt.Fprintln(con.stdout, "mc", version(debug.ReadBuildInfo()))
		return exitOK, nil
	}
	root := commandTree(con, &code)
	if args, err = checkArguments(root, args); err == nil {
		root.SetArgs(args)
		err = root.ExecuteContext(ctx)
	}
	return code, err
}

// commandTree serves dispatch, help and completion. The command that runs sets code.
func commandTree(con *console, code *exitCode) *cobra.Command {
	cobra.MousetrapHelpText = "" // Otherwise cobra refuses to start from a Windows shortcut.
	root := &cobra.Command{Use: "mc", SilenceUsage: true}
	root.SetOut(con.stdout)
	root.SetErr(io.Discard) // Main prints the error.
	root.SetHelpFunc(func(cmd *cobra.Command, _ []string) { fmt.Fprint(con.stdout, help(cmd)) })
	root.SetFlagErrorFunc(flagError)
	root.Flags().Bool("version", false, "print the version and the commit")
	for _, declare := range commands() {
		cmd, setup := declare()
		cmd.Flags().SortFlags = false
		run := setup(cmd.Flags())
		cmd.RunE = func(_ *cobra.Command, args []string) (err error) {
			*code, err = run(cmd.Context(), con, args)
			return err
		}
		addCompletions(cmd)
		root.AddCommand(cmd)
	}
	return root
}

// checkArguments refuses slips that cobra would accept, such as a flag before the command. It
// returns the arguments with the command spelled as cobra knows it.
func checkArguments(root *cobra.Command, args []string) ([]string, error) {
	switch name := args[0]; {
	case name == cobra.ShellCompRequestCmd || name == cobra.ShellCompNoDescRequestCmd:
		return args, nil
	case name == "help" || name == "--help" || name == "-h":
		if len(args) == 1 || strings.HasPrefix(args[1], "-") {
			return []string{"--help"}, nil
		}
		args = []string{args[1], "--help"}
	case strings.HasPrefix(name, "-"):
		return nil, fmt.Errorf("a command must come before %s, as in \"mc check\"; see \"mc --help\"", name)
	}
	known := commandNames()
	i, err := names.Index("command", args[0], known)
	if err != nil {
		return nil, err
	}
	cmd, _, err := root.Find([]string{known[i]})
	return append([]string{known[i]}, args[1:]...), cmp.Or(err, checkValues(cmd.Flags(), args[1:]))
}

// version is what the go command stamped on the binary.
func version(info *debug.BuildInfo, stamped bool) string {
	if !stamped {
		return "(devel)"
	}
	stamps := map[string]string{}
	for _, s := range info.Settings {
		stamps[s.Key] = s.Value
	}
	text := cmp.Or(info.Main.Version, "(devel)")
	if commit := stamps["vcs.revision"]; commit != "" {
		text += fmt.Sprintf(" commit %.12s", commit)
	}
	if stamps["vcs.modified"] == "true" {
		text += " (modified)"
	}
	return text
}
