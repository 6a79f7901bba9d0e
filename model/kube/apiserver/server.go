// Package apiserver puts the model of Kubernetes behind the API server's JSON protocol, for
// real clients. It gives names to the pods that the model only counts. Every rule is the model's.
package apiserver

import (
	"bytes"
	"context"
	"crypto/subtle"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/kube"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// Config is what a Server is made of.
type Config struct {
	Engine   *sim.Engine
	History  *history.History
	Cluster  *kube.Cluster
	Scenario *scenarios.Scenario
	// Origin is the time of day at instant 0.
	Origin time.Time
	// URL is the scheme and host at which RoundTrip takes requests.
	URL string
	// Token, if set, is the bearer token that each request needs.
	Token string
	// Turn calls use, unless ctx has ended, with the engine at the present instant and nobody else
	// using it. It calls Sync before and after. The server waits with package time.
	Turn func(ctx context.Context, use func()) error
	// Log, if set, is told of each write to a node or a pod, by the request's goroutine.
	Log func(line string)
}

// Server is an API server as the autoscaler's link reaches it, as an [http.Handler] and as an
// [http.RoundTripper] that needs no network. Those two are safe for concurrent use, and its
// other methods need a turn.
type Server struct {
	config  Config
	store   *store
	link    link
	cluster *mirror
}

// New returns a server.
func New(c Config) *Server {
	s := &Server{config: c, store: newStore()}
	s.link = link{Link: c.Cluster.Link(scenarios.AutoscalerClient), engine: c.Engine, history: c.History}
	s.cluster = newMirror(s.store, &s.config)
	return s
}

// Sync shows clients what has changed in the model. Call it whenever the engine has run.
func (s *Server) Sync() {
	s.link.follow()
	s.cluster.sync()
}

// HangUp says that the client's process has ended.
func (s *Server) HangUp() { s.link.hangUp() }

// Outage names the latest span in which the link was cut.
func (s *Server) Outage() history.Ref { return s.link.Outage() }

// A reply has a body or a stream.
type reply struct {
	status int
	body   []byte
	stream io.ReadCloser
	// note is for the log.
	note string
}

// ServeHTTP answers a request, or breaks its connection.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	resp, err := s.exchange(r)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	defer resp.Body.Close()
	w.Header().Set("Content-Type", resp.Header.Get("Content-Type"))
	w.WriteHeader(resp.StatusCode)
	out := flushing{w}
	_, _ = out.Write(nil) // a watch's client waits for the header
	if _, err := io.Copy(out, resp.Body); err != nil {
		panic(http.ErrAbortHandler)
	}
}

type flushing struct{ w http.ResponseWriter }

func (f flushing) Write(p []byte) (int, error) {
	n, err := f.w.Write(p)
	if err != nil {
		return n, err
	}
	return n, http.NewResponseController(f.w).Flush()
}

// RoundTrip answers a request in process. It refuses any host but its own.
func (s *Server) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Body != nil {
		defer r.Body.Close()
	}
	if origin := (&url.URL{Scheme: r.URL.Scheme, Host: r.URL.Host}).String(); origin != s.config.URL {
		return nil, fmt.Errorf("the simulated Kubernetes is at %s, and sends nothing on to %s", s.config.URL, origin)
	}
	return s.exchange(r)
}

func (s *Server) exchange(r *http.Request) (*http.Response, error) {
	req, answer := s.admit(r)
	if answer == nil {
		if err := s.cross(r.Context(), func() { answer = s.route(req) }); err != nil {
			return nil, err
		}
	}
	if answer.note != "" && s.config.Log != nil {
		s.config.Log(answer.note + ": " + strconv.Itoa(answer.status))
	}
	resp := &http.Response{
		Status: strconv.Itoa(answer.status) + " " + http.StatusText(answer.status), StatusCode: answer.status,
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1, Header: http.Header{"Content-Type": {"application/json"}},
		Request: r, Body: answer.stream, ContentLength: -1,
	}
	if answer.stream == nil {
		resp.Body, resp.ContentLength = io.NopCloser(bytes.NewReader(answer.body)), int64(len(answer.body))
	}
	return resp, nil
}

// maxBody is kube-apiserver's limit on the size of a request.
const maxBody = 3 << 20

// admit checks the token and reads the body, which needs no turn.
func (s *Server) admit(r *http.Request) (*request, *reply) {
	token := []byte("Bearer " + s.config.Token)
	if s.config.Token != "" && subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), token) != 1 {
		return nil, failure(http.StatusUnauthorized, "Unauthorized", "Unauthorized")
	}
	req := &request{Request: r}
	if r.Body == nil {
		return req, nil
	}
	var err error
	switch req.body, err = io.ReadAll(io.LimitReader(r.Body, maxBody+1)); {
	case err != nil:
		return nil, failure(http.StatusBadRequest, "BadRequest", "the body cannot be read: %v", err)
	case len(req.body) > maxBody:
		return nil, failure(http.StatusRequestEntityTooLarge, "RequestEntityTooLarge", "the limit is %d bytes", maxBody)
	}
	return req, nil
}

// cross takes a request over the link, and calls land in a turn if it arrives. Dropped
// packets are sent again, so it lives through a short outage of that kind.
func (s *Server) cross(ctx context.Context, land func()) error {
	deadline := time.Now().Add(kube.SilenceLimit)
	for {
		var effect scenarios.Effect
		var restored chan struct{}
		err := s.config.Turn(ctx, func() {
			if effect, restored = s.link.Effect(), s.link.restored; effect == "" {
				land()
			}
		})
		switch {
		case err != nil || effect == "":
			return err
		case effect != scenarios.Drop:
			return errorOf(effect)
		}
		select {
		case <-restored:
		case <-time.After(time.Until(deadline)):
			// Not errorOf: client-go repeats a GET whose connection is lost, and would then fail to dial.
			return &net.OpError{Op: "dial", Net: "tcp", Err: os.ErrDeadlineExceeded}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
