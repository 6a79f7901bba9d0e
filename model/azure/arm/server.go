// Package arm puts the model of Azure behind Azure Resource Manager's wire
// protocol, for real clients. It only translates: every rule is the model's.
package arm

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/azure"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// Config is what a Server is made of.
type Config struct {
	Cloud    *azure.Cloud
	Scenario *scenarios.Scenario
	// URL is the scheme and host at which clients reach the server.
	URL string
	// Secret is the client secret that earns a token.
	Secret string
	// Turn calls use, unless ctx has ended, with the engine at the present instant and
	// nobody else using it. The server waits with package time, so the two clocks must agree.
	Turn func(ctx context.Context, use func()) error
	// Cause, if set, names the cause of a write. It is called in a turn.
	Cause func() history.Ref
	// Landed, if set, is told the model's reply to each request, in its turn.
	Landed func(api history.API, pool int, reply azureapi.Reply)
	// Log, if set, is told of each request as it lands, by the request's goroutine.
	Log func(line string)
}

// Server is an ARM endpoint with its login service, as an [http.Handler] and as
// an [http.RoundTripper] that needs no network. It is safe for concurrent use.
type Server struct {
	config Config
	token  string
	pages  pager // used only in a turn
}

// New returns a server.
func New(c Config) *Server { return &Server{config: c, token: tokenFor(c.Secret)} }

// ServeHTTP answers a request, or resets its connection.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	reply, err := s.exchange(r)
	if err != nil || reply.status == 0 {
		reset(w)
		return
	}
	header, body := reply.encode()
	maps.Copy(w.Header(), header)
	w.WriteHeader(reply.status)
	_, _ = w.Write(body) // the client has left
}

// reset ends the connection with a TCP reset, or in HTTP/2 the stream.
func reset(w http.ResponseWriter) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	if secure, ok := conn.(interface{ NetConn() net.Conn }); ok {
		conn = secure.NetConn()
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0) // without it the close is orderly, which still breaks the call
	}
	conn.Close()
}

// RoundTrip answers a request in process. It refuses any host but its own.
func (s *Server) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Body != nil {
		defer r.Body.Close()
	}
	if origin := (&url.URL{Scheme: r.URL.Scheme, Host: r.URL.Host}).String(); origin != s.config.URL {
		return nil, fmt.Errorf("the simulated Azure is at %s, and sends nothing on to %s", s.config.URL, origin)
	}
	reply, err := s.exchange(r)
	if err != nil {
		return nil, err
	}
	if reply.status == 0 {
		return nil, &net.OpError{Op: "read", Net: "tcp", Err: syscall.ECONNRESET}
	}
	header, body := reply.encode()
	return &http.Response{
		Status: strconv.Itoa(reply.status) + " " + http.StatusText(reply.status), StatusCode: reply.status,
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1, Header: header, Request: r,
		Body: io.NopCloser(bytes.NewReader(body)), ContentLength: int64(len(body)),
	}, nil
}

// exchange takes a request through its round trip: it lands half-way. The error
// says that the client gave up first.
func (s *Server) exchange(r *http.Request) (*reply, error) {
	call, local := s.route(r)
	if local != nil {
		s.log(r.Method+" "+r.URL.Path, local)
		return local, nil
	}
	ctx, turn := r.Context(), s.config.Turn
	var trip time.Duration
	var answer *reply
	if err := turn(ctx, func() {
		if trip = s.config.Cloud.RoundTrip(); trip == 0 {
			answer = call.land()
		}
	}); err != nil {
		return nil, err
	}
	if trip > 0 {
		if err := s.after(ctx, trip/2, func() { answer = call.land() }); err != nil {
			return nil, err
		}
	}
	s.log(call.name, answer)
	if rest := trip - trip/2 + answer.delay; rest > 0 {
		// The turn keeps the replies of one instant in order.
		return answer, s.after(ctx, rest, func() {})
	}
	return answer, nil
}

// after takes a turn once d has passed.
func (s *Server) after(ctx context.Context, d time.Duration, use func()) error {
	var due <-chan time.Time
	if d < sim.Never {
		timer := time.NewTimer(d)
		defer timer.Stop()
		due = timer.C
	}
	select {
	case <-due:
		return s.config.Turn(ctx, use)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Server) log(request string, r *reply) {
	if s.config.Log == nil {
		return
	}
	outcome := strings.TrimSpace(strconv.Itoa(r.status) + " " + r.note)
	switch {
	case r.delay >= sim.Never:
		outcome = "no reply"
	case r.status == 0:
		outcome = "connection reset"
	case r.delay > 0:
		outcome += " after " + r.delay.String()
	}
	s.config.Log(request + ": " + outcome)
}
