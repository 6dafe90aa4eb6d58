package cli

import (
	"context"
	"fmt"
	"math"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kafkamc/check"
	"kafkamc/internal/settings"
	"kafkamc/internal/walk"
	"kafkamc/pipeline"
)

// The limits of each search from the page. Someone is waiting for it, on their own machine.
const (
	exploreTime   = 30 * time.Second
	exploreStates = 10_000_000
	exploreMemory = 2 * humanize.GiByte
)

func exploreCommand() (*cobra.Command, setupFunc) {
	return &cobra.Command{
		Use:   "explore [FILE...]",
		Short: "walk the interleavings yourself, in a browser",
		Long: `
Serve a page on 127.0.0.1 that lists every step that can happen next. Take one, go back, or ask for
the shortest way from there to a violation. The run is in the page's address, and can be saved for
"mc trace" and "mc replay". Ctrl-C ends the server.

Settings, files and bounds are those of "mc check", for one topic and one producer. With --pipeline
they are those of "mc pipeline".

Exit codes: 0 after Ctrl-C, 2 bad input.`,
		Example: `
mc explore --acks 1 --max-faults 1
mc explore producer.properties server.properties --port 8080
mc explore --pipeline --commit transaction`,
	}, setupExplore
}

func setupExplore(flags *pflag.FlagSet) runFunc {
	source := addSettingsFlags(flags)
	bounds := addBoundsFlags(flags, source)
	isPipeline := flags.Bool("pipeline", false, `walk a consumer's runs, with the settings, faults and properties of "mc pipeline"`)
	hop := addPipelineFlags(flags)
	search, port := &searchFlags{memory: exploreMemory, timeout: exploreTime}, new(0)
	intFlag(flags, &port, "port", "listen on port `N` (default: a free one)")
	flags.Func("timeout", fmt.Sprintf("give up each search after `DURATION` (default %s)", exploreTime), search.setTimeout)
	return func(ctx context.Context, con *console, paths []string) (exitCode, error) {
		if *port < 0 || *port > math.MaxUint16 {
			return exitBadInput, fmt.Errorf("--port must be 1 to %d, not %d", math.MaxUint16, *port)
		}
		limits := walk.Limits{States: exploreStates, Time: search.timeout}
		limits.Workers, limits.Memory = fitWorkers(0, limitMemory(search.memory))
		var (
			handler http.Handler
			err     error
		)
		switch {
		case *isPipeline:
			handler, err = pipelineHandler(hop, bounds, paths, limits)
		case len(hop) > 0:
			err = fmt.Errorf("%s is about a consumer, so it needs --pipeline", hop.arguments()[0])
		default:
			err = search.bounded(ctx, func(ctx context.Context) (err error) {
				handler, err = produceHandler(ctx, con, bounds, paths, limits)
				return err
			})
		}
		if err != nil {
			return exitBadInput, err
		}
		listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", *port))
		if err != nil {
			return exitBadInput, fmt.Errorf("%w; leave out --port to take a free one", err)
		}
		fmt.Fprintf(con.stdout, "http://%s/\n", listener.Addr())
		fmt.Fprintln(con.stderr, con.errPalette.Faint("Open that address in a browser. Ctrl-C ends the server."))
		return exitOK, walk.Serve(ctx, listener, handler)
	}
}

func produceHandler(ctx context.Context, con *console, bounds *boundsFlags, paths []string, limits walk.Limits) (http.Handler, error) {
	configurations, err := bounds.source.load(ctx, con, paths)
	if err != nil {
		return nil, err
	}
	start, err := startWalk(bounds, configurations)
	if err != nil {
		return nil, err
	}
	con.showWarnings([]check.Result{{Resolved: start.Question.Resolved}})
	return walk.ProduceHandler(start, limits), nil
}

// pipelineHandler takes the client and the release from the flags of the producer's path, and refuses the others.
func pipelineHandler(hop pipelineFlags, bounds *boundsFlags, paths []string, limits walk.Limits) (http.Handler, error) {
	foreign := *bounds.source
	foreign.overrides = slices.DeleteFunc(slices.Clone(foreign.overrides), func(o settings.Override) bool {
		shared := slices.Contains(pipeline.Protocol.Settings, o.Key)
		if shared {
			hop[o.Key] = []string{o.Value}
		}
		return shared
	})
	if others := append(foreign.arguments(), paths...); len(others) > 0 {
		return nil, fmt.Errorf("%s cannot go with --pipeline; see \"mc pipeline --help\"", others[0])
	}
	request, err := hop.request(bounds, false)
	if err != nil {
		return nil, err
	}
	walks, err := pipeline.NewWalks(request)
	if err != nil {
		return nil, err
	}
	return walk.PipelineHandler(walks, limits), nil
}

func startWalk(bounds *boundsFlags, configurations []settings.Resolved) (check.Walk, error) {
	questions, err := bounds.questions(configurations)
	switch {
	case err != nil:
		return check.Walk{}, err
	case len(questions) > 1:
		return check.Walk{}, fmt.Errorf(`the input has %d configurations, such as %q and %q, and a walk takes one: `+
			`choose it with --topic or --profile, or give fewer files ("mc settings" lists them)`, len(questions), questions[0].Name, questions[1].Name)
	case questions[0].Unchecked:
		return check.Walk{}, fmt.Errorf("%s cannot be explored: %s", questions[0].Name, questions[0].Unread[0])
	}
	return check.NewWalk(questions[0])
}
