// Package walk serves the page of "mc explore". The server keeps no runs: each request names its own.
package walk

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"kafkamc/check"
	"kafkamc/internal/driver"
	"kafkamc/internal/web"
	"kafkamc/invariants"
)

// maxRequest fits the address of the longest run several times.
const maxRequest = 32 << 10

// Limits bound each search.
type Limits struct {
	check.Options
	States int64
	Time   time.Duration
}

// A Protocol tells the page about the runs of one question. S is a state of its model, and T a step.
type Protocol[S any, T driver.Step] interface {
	// Identity changes with whatever could give an address another meaning.
	Identity() string
	// Action names the kind of a step, in lower-case letters and hyphens.
	Action(T) string
	// Choices has one entry for each of the walk's next steps.
	Choices(driver.Walk[S, T]) ([]Choice, error)
	Describe(driver.Walk[S, T]) (Position, error)
	// Search continues the walk to a violation of one of the properties.
	Search(context.Context, driver.Walk[S, T], []invariants.Property, Limits) (driver.Way[S, T], error)
}

// Handler serves the runs that go on from start, to pages of its own on loopback.
func Handler[S any, T driver.Step](protocol Protocol[S, T], q check.Question, start driver.Walk[S, T], limits Limits) http.Handler {
	home := homeOf(protocol, q, start)
	searches := searcher[S, T]{limits, make(chan struct{}, 1)}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", home.handle(visit[S, T].show))
	mux.HandleFunc("GET /next", home.handle(visit[S, T].showNext))
	mux.HandleFunc("GET /run.json", home.handle(visit[S, T].save))
	mux.HandleFunc("POST /search", home.handle(searches.search))
	return guard(mux)
}

// Serve answers on l until ctx ends, which also ends any search.
func Serve(ctx context.Context, l net.Listener, handler http.Handler) error {
	s := &http.Server{
		Handler: handler, MaxHeaderBytes: maxRequest, ReadTimeout: time.Minute,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	defer context.AfterFunc(ctx, func() { _ = s.Close() })()
	if err := s.Serve(l); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// guard keeps other sites out. Checking Host stops DNS rebinding. Any port is
// accepted, since a tunnel may change it.
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		switch host, origin := (&url.URL{Host: r.Host}).Hostname(), r.Header.Get("Origin"); {
		case host != "127.0.0.1" && host != "localhost":
			http.Error(w, "mc explore answers only as 127.0.0.1 or localhost", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "mc explore answers only its own pages", http.StatusForbidden)
		case r.ContentLength != 0:
			http.Error(w, "mc explore takes no request with a body", http.StatusRequestEntityTooLarge)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// A refusalError is a request that cannot be met, in words for the reader.
type refusalError struct {
	Status int
	Text   string
	// Address is where the reader can go on from, if set.
	Address string
}

func (e *refusalError) Error() string { return e.Text }

// handle answers for the visit that each request names.
func (v visit[S, T]) handle(answer func(visit[S, T], http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		named, err := v.open(r.URL.RawQuery)
		if err == nil {
			err = answer(named, w, r)
		}
		if err == nil {
			return
		}
		refusal, ok := errors.AsType[*refusalError](err)
		if !ok {
			refusal = &refusalError{Status: http.StatusInternalServerError, Text: fmt.Sprint("Internal error, please report it: ", err)}
		}
		w.WriteHeader(refusal.Status)
		_ = web.Page{Title: "mc explore", Body: web.Fill(templates, "refusal", refusal)}.Write(w) // It fails only if the client has gone.
	}
}
