package plug

import (
	"context"
	"io"
	"net/http"
	"runtime"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
)

// This file is what the provider's own goroutines call.

// A span is an outermost call of the Azure SDK.
type span struct {
	live *liveProvider
	// watcher numbers the spans that poll an operation, from 1.
	watcher int
}

type spanKey struct{}

func spanOf(ctx context.Context) *span {
	s, _ := ctx.Value(spanKey{}).(*span)
	return s
}

// polls reports whether a span waits for an operation, in azcore or in go-autorest.
func polls(name string) bool {
	return strings.HasSuffix(name, "PollUntilDone") || strings.HasSuffix(name, "WaitForCompletionRef")
}

// offsetOf is how late a watcher starts. Those that started together would draw their
// retries' jitter in no fixed order. It is less than the millisecond that a loop takes.
func offsetOf(watcher int) time.Duration { return time.Duration(1+watcher%900) * time.Microsecond }

// startSpan is Env.Span.
func (l *liveProvider) startSpan(ctx context.Context, name string) (context.Context, func()) {
	if spanOf(ctx) != nil {
		return ctx, func() {}
	}
	s := &span{live: l}
	ctx = context.WithValue(ctx, spanKey{}, s)
	if !polls(name) {
		return ctx, l.occupy()
	}
	l.mu.Lock()
	l.watchers++
	s.watcher = l.watchers
	parent, cause := l.running, l.cause
	l.mu.Unlock()

	time.Sleep(offsetOf(s.watcher))
	return ctx, func() {
		l.mu.Lock()
		inCall := parent != nil && parent == l.running
		l.mu.Unlock()
		if !inCall { // else the call itself waits for the operation
			l.hold(s.watcher, cause)
		}
	}
}

// occupy marks the provider as busy until the result is called.
func (l *liveProvider) occupy() (done func()) {
	add := func(n int) {
		l.mu.Lock()
		l.occupied += n
		l.mu.Unlock()
		l.wakeUp()
	}
	add(1)
	return func() { add(-1) }
}

// hold blocks a watcher until the provider is idle. If the autoscaler's process
// ends first, so does the goroutine.
func (l *liveProvider) hold(watcher int, cause history.Ref) {
	h := held{watcher: watcher, cause: cause, release: make(chan struct{})}
	l.mu.Lock()
	l.held = append(l.held, h)
	l.mu.Unlock()
	l.wakeUp()
	select {
	case <-h.release:
	case <-l.alive.Done():
		runtime.Goexit()
	}
}

// RoundTrip is Env.Transport.
func (l *liveProvider) RoundTrip(req *http.Request) (*http.Response, error) {
	s := spanOf(req.Context())
	if s != nil {
		l = s.live // an SDK may know only one transport for all processes
	}
	l.mu.Lock()
	background, watchers, cause := l.running == nil, l.watchers, l.cause
	l.mu.Unlock()
	switch {
	case s != nil && s.watcher > 0:
		// Without this a poll would fall on the very instant of the polling time-out.
		defer time.Sleep(time.Nanosecond)
	case s == nil && background && req.Context().Done() == nil:
		// go-autorest's final GET comes after the watcher's span, and may never end.
		defer l.hold(watchers, cause)
	default:
		defer l.occupy()()
	}
	return l.send(req)
}

// send hands the request to Azure, unless the autoscaler's process has ended.
func (l *liveProvider) send(req *http.Request) (*http.Response, error) {
	if l.alive.Err() != nil {
		return forbidden(req), nil
	}
	ctx, cancel := context.WithCancel(req.Context())
	defer cancel()
	defer context.AfterFunc(l.alive, cancel)()
	resp, err := l.azure.RoundTrip(req.WithContext(ctx))
	switch s := spanOf(ctx); {
	case l.alive.Err() != nil:
		return forbidden(req), nil
	case err == nil:
		resp.Request = req
	case ctx.Err() != nil && (s == nil || s.watcher == 0):
		_ = l.takeTurn(l.alive, l.gaveUp) // if the process ends first, there is nothing to record
	}
	return resp, err
}

// forbidden is a reply on which no SDK tries again for long.
func forbidden(req *http.Request) *http.Response {
	const body = `{"error":{"code":"AuthorizationFailed","message":"The autoscaler that sent this has ended."}}`
	return &http.Response{
		Status: "403 Forbidden", StatusCode: http.StatusForbidden, Request: req,
		Header: http.Header{"Content-Type": {"application/json"}},
		Body:   io.NopCloser(strings.NewReader(body)), ContentLength: int64(len(body)),
	}
}
