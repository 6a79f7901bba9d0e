package plug

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/sim"
)

// A liveProvider is the provider of one autoscaler process, as the main loop sees it.
type liveProvider struct {
	*driver
	env      cloudprovider.Env
	azure    http.RoundTripper
	onPanic  func(value any, stack []byte)
	provider Provider // nil until it has started
	groups   []group
	sizes    *sizeLog

	alive context.Context
	end   context.CancelFunc

	queue    sim.Mutex  // of the processes that want to call the provider
	progress sim.Signal // raised when the provider may have become idle
	// learned says that the provider may know other instances than the groups' answers tell.
	learned bool
	// polling says that the present turn is a watcher's.
	polling bool
	// delayed is the row to add if the provider gives up on the read that it waits for.
	delayed *delayedRead

	// These are guarded by driver.mu.
	running  *call
	cause    history.Ref // of the writes that the provider sends now
	occupied int         // open spans and requests, other than watchers'
	watchers int
	held     []held
}

// A call is one method of the provider, on a goroutine of its own.
type call struct {
	returned bool // guarded by driver.mu
	err      error
	panicked bool
}

// held is a watcher whose operation has ended.
type held struct {
	watcher int
	cause   history.Ref
	release chan struct{}
}

// call runs a method of the provider, while the running process waits. One that
// takes no time lets no other event in, just as in our model.
func (l *liveProvider) call(pool int, cause history.Ref, method func() error) error {
	l.queue.Lock(l.engine)
	l.await(l.idle)
	c := &call{}
	l.mu.Lock()
	l.running, l.cause = c, cause
	l.mu.Unlock()
	go func() {
		defer func() {
			l.mu.Lock()
			c.returned = true
			l.mu.Unlock()
			l.wakeUp()
		}()
		c.panicked = !l.survives(func() { c.err = method() })
	}()
	l.await(func() bool { return l.running != c })
	if c.panicked {
		l.crash(pool)
	}
	l.queue.Unlock(l.engine)
	return oneLine(c.err)
}

// survives runs code of the provider, and reports whether it did not panic.
func (l *liveProvider) survives(code func()) (ok bool) {
	defer func() {
		if value := recover(); value != nil && l.alive.Err() == nil {
			l.onPanic(value, debug.Stack())
		}
	}()
	code()
	return true
}

func (l *liveProvider) crash(pool int) {
	l.end()
	l.env.Crash(pool, history.Ref{})
}

func (l *liveProvider) await(condition func() bool) {
	for l.servePending(); !condition(); {
		l.progress.Clear()
		l.progress.Wait(l.engine, sim.Never)
	}
}

// servePending does all that the provider is waiting for at this instant.
func (l *liveProvider) servePending() {
	for {
		l.settle(l.noteSizes)
		l.mu.Lock()
		if l.running != nil && l.running.returned {
			l.running = nil
			l.sizes.callEnded()
			l.progress.Raise(l.engine)
		}
		l.mu.Unlock()
		if l.spinning || !l.idle() {
			return
		}
		l.refreshAnswers()
		if !l.releaseWatcher() {
			l.progress.Raise(l.engine)
			return
		}
	}
}

// idle reports whether no goroutine of the provider can be holding a mutex.
func (l *liveProvider) idle() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.alive.Err() == nil && l.running == nil && l.occupied == 0
}

// releaseWatcher lets the oldest held watcher go on, if there is one.
func (l *liveProvider) releaseWatcher() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.held) == 0 {
		return false
	}
	slices.SortStableFunc(l.held, func(a, b held) int { return cmp.Compare(a.watcher, b.watcher) })
	close(l.held[0].release)
	l.cause, l.held, l.learned = l.held[0].cause, l.held[1:], true
	return true
}

func (l *liveProvider) noteSizes() {
	if l.provider != nil && l.alive.Err() == nil {
		l.sizes.note(l.provider.CurSize)
	}
}

// refreshAnswers asks the idle provider what the main loop may want to know while it is busy.
func (l *liveProvider) refreshAnswers() {
	if l.provider == nil || !l.learned {
		return
	}
	l.learned = false
	for i := range l.groups {
		if !l.survives(l.groups[i].refreshAnswers) {
			l.env.Processes.Go(l.engine.Phase(), func() { l.crash(i) })
			return
		}
	}
}

func (l *liveProvider) landed(api history.API, pool int, reply azureapi.Reply) {
	l.sizes.noteRead(api, pool, reply)
	if delayed := recordWaits(l.alive, l.engine, l.env.History, api, pool, reply, l.polling); !l.polling {
		l.delayed = delayed
	}
}

// gaveUp records that the provider has stopped waiting for a reply.
func (l *liveProvider) gaveUp() {
	l.delayed.giveUp(l.env.History)
	l.delayed = nil
}

// Refresh implements cloudprovider.Provider.
func (l *liveProvider) Refresh() error {
	return l.call(history.NoPool, history.Ref{}, l.provider.Refresh)
}

// Group implements cloudprovider.Provider.
func (l *liveProvider) Group(pool int) cloudprovider.Group { return &l.groups[pool] }

// oneLine fits an error, which from an SDK can be a whole reply, into a chain of causes.
func oneLine(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errors.ErrUnsupported):
		return cloudprovider.ErrNotImplemented
	}
	words := strings.Fields(err.Error())
	if i := slices.Index(words, "RESPONSE"); i >= 0 {
		words = words[i:] // azcore puts the request's URL first
	}
	if i := slices.IndexFunc(words, func(w string) bool { return strings.HasPrefix(w, "-----") }); i > 0 {
		words = words[:i]
	}
	return errors.New(strings.Join(words, " "))
}
