package apiserver

import (
	"errors"
	"net"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/model/kube"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// errorOf returns the error of Go's HTTP client on a link with that fault.
func errorOf(effect scenarios.Effect) error {
	switch effect {
	case scenarios.Refuse:
		return &net.OpError{Op: "dial", Net: "tcp", Err: os.NewSyscallError("connect", syscall.ECONNREFUSED)}
	case scenarios.Drop:
		return errors.New("http2: client connection lost")
	default:
		return &net.OpError{Op: "read", Net: "tcp", Err: os.NewSyscallError("read", syscall.ECONNRESET)}
	}
}

// A link carries the scenario's outages over to the open watches. It is used only in turns.
type link struct {
	kube.Link
	engine  *sim.Engine
	history *history.History

	// restored is nil while the link is up, and is closed when it is back.
	restored chan struct{}
	cutAt    time.Duration
	watches  []openWatch
	// lost counts the watches of nodes and pods that a cut has ended, and no new one has replaced.
	lost      int
	staleness history.Ref
}

type openWatch struct {
	*watch
	ofCluster bool // it is of nodes or pods
}

func (l *link) watchStarted(w *watch, ofCluster bool) {
	l.watches = append(l.watches, openWatch{w, ofCluster})
	if ofCluster && l.lost > 0 {
		l.lost--
	}
}

// follow brings the watches in line with the model's link.
func (l *link) follow() {
	effect, now := l.Effect(), l.engine.Now()
	l.watches = slices.DeleteFunc(l.watches, func(w openWatch) bool { return w.ended() })
	if cut := effect != ""; cut != (l.restored != nil) {
		for _, w := range l.watches {
			w.pause(cut)
		}
		if cut {
			l.restored, l.cutAt = make(chan struct{}), now
			l.engine.At(now+kube.SilenceLimit, tick.World, func() {}) // to get a turn then
		} else {
			close(l.restored)
			l.restored = nil
		}
	}
	if effect != "" && (effect != scenarios.Drop || now >= l.cutAt+kube.SilenceLimit) {
		for _, w := range l.watches {
			if w.end(errorOf(effect)); w.ofCluster {
				l.lost++
			}
		}
		l.watches = nil
	}
	silent := effect != "" && slices.ContainsFunc(l.watches, func(w openWatch) bool { return w.ofCluster })
	if !silent && l.lost == 0 {
		l.history.CloseSpan(&l.staleness)
	} else if l.staleness.Table == history.None {
		l.staleness = l.history.OpenSpan(history.StaleView, history.NoPool, l.Outage())
		l.history.Spans[l.staleness.Index].Client = scenarios.AutoscalerClient
	}
}

// hangUp ends every watch, as their process has ended.
func (l *link) hangUp() {
	for _, w := range l.watches {
		w.end(net.ErrClosed)
	}
	l.watches, l.lost = nil, 0
	l.history.CloseSpan(&l.staleness)
}
