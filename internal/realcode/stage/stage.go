// Package stage keeps a world in step with package time, for real code that reaches it from
// goroutines of its own. The time may be the wall clock's, or that of a synctest bubble.
package stage

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/kube/apiserver"
)

// ErrOver is the error of a turn that comes after the end.
var ErrOver = errors.New("the simulation is over")

// A Stage lends a world to one goroutine at a time.
type Stage struct {
	// Kubernetes is the world's API server.
	Kubernetes *apiserver.Server

	world  *replay.World
	origin time.Time
	end    time.Duration
	wake   chan struct{}

	mu   sync.Mutex
	over bool
}

// New starts the world's clock now, and lets it run until end. It fills in the rest of the config.
func New(w *replay.World, end time.Duration, kubernetes apiserver.Config) *Stage {
	s := &Stage{world: w, origin: time.Now(), end: end, wake: make(chan struct{}, 1)}
	c := kubernetes
	c.Engine, c.History, c.Cluster, c.Scenario, c.Origin, c.Turn = w.Engine, w.History, w.Cluster, w.Scenario, s.origin, s.Turn
	s.Kubernetes = apiserver.New(c)
	return s
}

// Now returns the present instant.
func (s *Stage) Now() time.Duration { return min(time.Since(s.origin), s.end) }

// Turn brings the world up to the present and calls use, unless ctx has ended by then. It runs on
// the caller's goroutine and waits for no other, so a call that takes no time never blocks.
func (s *Stage) Turn(ctx context.Context, use func()) error {
	defer s.Wake()
	return s.turn(ctx, use)
}

func (s *Stage) turn(ctx context.Context, use func()) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.over {
		return ErrOver
	}
	for e, now := s.world.Engine, s.Now(); e.Now() < now || e.Next() <= now; {
		e.RunUntil(min(e.Next(), now))
		s.Kubernetes.Sync()
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	use()
	s.Kubernetes.Sync()
	return nil
}

// Wake ends the wait of Step.
func (s *Stage) Wake() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// Step takes a turn, and waits until the next event is due, another turn is taken or ctx ends.
// Someone must keep calling it, as a watch needs events while nobody sends a request. It reports
// whether there is time left.
func (s *Stage) Step(ctx context.Context, use func()) bool {
	var next time.Duration
	err := s.turn(ctx, func() {
		use()
		next = min(s.world.Engine.Next(), s.end)
	})
	if err != nil || s.Now() == s.end {
		return false
	}
	timer := time.NewTimer(next - s.Now())
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-s.wake:
	case <-ctx.Done():
	}
	return true
}

// Close takes the last turn. The world is then the caller's.
func (s *Stage) Close() {
	_ = s.turn(context.Background(), func() { s.over = true }) // it fails only if that has been done
}
