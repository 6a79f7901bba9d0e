package apiserver

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"
)

// A watch is the body of a reply that goes on. The store writes it in turns, and the client
// reads it on a goroutine of its own.
type watch struct {
	selects selector
	ready   chan struct{}

	mu     sync.Mutex
	queued bytes.Buffer
	paused bool  // the link drops packets
	err    error // what the client gets once it has read the queue
}

// tell queues a change as the watch's selector shows it.
func (w *watch) tell(c change) {
	switch was, is := w.selects.has(c.before), !c.deleted && w.selects.has(c.after); {
	case was && is:
		w.send("MODIFIED", c.after.json)
	case was:
		w.send("DELETED", c.after.json)
	case is:
		w.send("ADDED", c.after.json)
	}
}

func (w *watch) send(kind string, object []byte) {
	w.change(func() {
		if w.err == nil {
			fmt.Fprintf(&w.queued, `{"type":%q,"object":%s}`+"\n", kind, object)
		}
	})
}

func (w *watch) change(edit func()) {
	w.mu.Lock()
	edit()
	w.mu.Unlock()
	select {
	case w.ready <- struct{}{}:
	default:
	}
}

func (w *watch) pause(paused bool) { w.change(func() { w.paused = paused }) }

// end makes the client's reads fail. What a link has held back is lost.
func (w *watch) end(err error) {
	w.change(func() {
		if w.paused {
			w.queued.Reset()
		}
		if w.paused = false; w.err == nil {
			w.err = err
		}
	})
}

func (w *watch) ended() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err != nil
}

// stream is a watch as its client holds it.
type stream struct {
	*watch
	ctx     context.Context // the request's
	timeout *time.Timer
}

func (s stream) Read(p []byte) (int, error) {
	for {
		if n, err := s.take(p); n > 0 || err != nil || len(p) == 0 {
			return n, err
		}
		select {
		case <-s.ready:
		case <-s.ctx.Done():
			s.end(s.ctx.Err())
		case <-s.timeout.C:
			s.change(func() {
				if s.err == nil {
					s.err = io.EOF
				}
			})
		}
	}
}

func (w *watch) take(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case w.paused:
		return 0, nil
	case w.queued.Len() > 0:
		return w.queued.Read(p)
	}
	return 0, w.err
}

func (s stream) Close() error {
	s.timeout.Stop()
	s.end(http.ErrBodyReadAfterClose)
	return nil
}

// longestWatch is how long one lasts that names no time, as with kube-apiserver's --min-request-timeout.
const longestWatch = 30 * time.Minute

func (s *Server) startWatch(r *request, selects selector) *reply {
	query, timeout := r.URL.Query(), longestWatch
	if query.Has("sendInitialEvents") {
		// So says a server without the feature WatchList. A client then lists.
		return failure(http.StatusUnprocessableEntity, "Invalid", "sendInitialEvents is forbidden for watch")
	}
	if seconds, err := strconv.ParseUint(query.Get("timeoutSeconds"), 10, 31); err == nil && seconds > 0 {
		timeout = time.Duration(seconds) * time.Second
	}
	from, err := strconv.ParseInt("0"+query.Get("resourceVersion"), 10, 64)
	if err != nil {
		return failure(http.StatusUnprocessableEntity, "Invalid", "resourceVersion must be a number")
	}
	w := &watch{selects: selects, ready: make(chan struct{}, 1)}
	switch res := r.resource; {
	case from == 0:
		for _, o := range res.list(selects) {
			w.send("ADDED", o.json)
		}
	case from < res.forgotten || from > s.store.version: // the second is of an earlier server
		w.send("ERROR", failure(http.StatusGone, "Expired", "too old resource version: %d", from).body)
		w.end(io.EOF)
	default:
		for _, c := range res.changes {
			if c.version > from {
				w.tell(c)
			}
		}
	}
	if !w.ended() {
		r.resource.watches = append(slices.DeleteFunc(r.resource.watches, (*watch).ended), w)
		s.link.watchStarted(w, r.resource == s.store.nodes || r.resource == s.store.pods)
	}
	return &reply{status: http.StatusOK, stream: stream{w, r.Context(), time.NewTimer(timeout)}}
}
