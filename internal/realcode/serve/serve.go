// Package serve offers a scenario's Azure and Kubernetes over HTTPS on loopback, on the wall clock.
package serve

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/azscalesim/azscalesim/internal/realcode/cloudconfig"
	"github.com/azscalesim/azscalesim/internal/realcode/stage"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/azure/arm"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/kube/apiserver"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// Server is a scenario's world that is ready for clients.
type Server struct {
	// URL is where it listens.
	URL string

	world     *replay.World
	client    *remoteClient
	secret    string // for Azure
	token     string // for Kubernetes
	listener  net.Listener
	authority []byte
	leaf      tls.Certificate

	usedKubernetes atomic.Bool

	mu      sync.Mutex // guards the log
	stopped bool
	logLine func(at time.Duration, line string)
}

// Listen takes the address, which must be one of loopback. Call Serve or Close next.
func Listen(s *scenarios.Scenario, address string) (*Server, error) {
	addr, err := loopback(address)
	if err != nil {
		return nil, err
	}
	if err := cloudconfig.Check(s); err != nil {
		return nil, err
	}
	server := &Server{secret: rand.Text(), token: rand.Text()}
	server.world, err = replay.Build(s, replay.Options{Controller: server.newClient})
	if err != nil {
		return nil, err
	}
	if server.authority, server.leaf, err = certify(addr.Addr()); err != nil {
		return nil, err
	}
	if server.listener, err = net.Listen("tcp", addr.String()); err != nil {
		return nil, err
	}
	server.URL = "https://" + server.listener.Addr().String()
	return server, nil
}

// loopback reads an address without asking a resolver, which could name any host.
func loopback(address string) (netip.AddrPort, error) {
	literal := address
	if port, ok := strings.CutPrefix(strings.ToLower(address), "localhost:"); ok {
		literal = "127.0.0.1:" + port
	}
	addr, err := netip.ParseAddrPort(literal)
	if err != nil || !addr.Addr().IsLoopback() || addr.Addr().Zone() != "" {
		return addr, fmt.Errorf("cannot listen on %q: it must be a loopback address and a port, such as 127.0.0.1:8443",
			address)
	}
	return netip.AddrPortFrom(addr.Addr().Unmap(), addr.Port()), nil
}

// Close gives up the address.
func (s *Server) Close() { s.listener.Close() }

// Serve starts the scenario's clock, and answers requests until ctx ends. It tells
// logLine of each, one at a time, and returns the history.
func (s *Server) Serve(ctx context.Context, logLine func(at time.Duration, line string)) (*history.History, error) {
	s.logLine = logLine
	w := s.world
	var live *stage.Stage
	tell := func(line string) { s.log(live.Now(), line) }
	live = stage.New(w, sim.Never, apiserver.Config{Token: s.token, Log: tell})
	azure := arm.New(arm.Config{
		Cloud: w.Cloud, Scenario: s.client.shown, URL: s.URL, Secret: s.secret,
		Turn: live.Turn, Landed: s.client.landed, Log: tell,
	})
	go func() {
		for live.Step(ctx, func() {}) {
		}
	}()
	server := &http.Server{
		Handler:           s.route(azure, live.Kubernetes),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       4 * time.Minute,
		ErrorLog:          log.New(lineWriter(tell), "", 0),
	}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	// Only HTTP/1.1 is offered, so that a reset breaks one call and no other.
	err := server.Serve(tls.NewListener(s.listener, &tls.Config{Certificates: []tls.Certificate{s.leaf}, MinVersion: tls.VersionTLS12}))
	if errors.Is(err, http.ErrServerClosed) {
		err = nil
	}

	live.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopped = true
	w.History.RealCode = history.RealAutoscaler
	return w.Finish(), err
}

// route tells the two APIs apart by the beginning of the path.
func (s *Server) route(azure, kubernetes http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch first, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/"); first {
		case "api", "apis", "openapi", "version", "healthz", "livez", "readyz":
			s.usedKubernetes.Store(true)
			kubernetes.ServeHTTP(w, r)
		default:
			azure.ServeHTTP(w, r)
		}
	})
}

// UsedKubernetes reports whether any client has.
func (s *Server) UsedKubernetes() bool { return s.usedKubernetes.Load() }

func (s *Server) log(at time.Duration, line string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.stopped {
		s.logLine(at, line)
	}
}

type lineWriter func(line string)

func (w lineWriter) Write(p []byte) (int, error) {
	w(strings.TrimSpace(string(p)))
	return len(p), nil
}
