package plug

import (
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/azure/arm"
	"github.com/azscalesim/azscalesim/model/history"
)

// This file has the two transports of a whole autoscaler.

// whileAlive returns a context that also ends with the process, at that very moment.
func (p *process) whileAlive(request context.Context) (ctx context.Context, release func()) {
	ctx, cancel := context.WithCancelCause(p.alive)
	stop := context.AfterFunc(request, func() { cancel(request.Err()) })
	if request.Err() != nil {
		cancel(request.Err())
	} else if deadline, has := request.Deadline(); has && !time.Now().Before(deadline) {
		cancel(context.DeadlineExceeded) // on a real clock no reply would come in time
	}
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

type kubernetesLink struct{ *process }

// RoundTrip is Process.Kubernetes.
func (l kubernetesLink) RoundTrip(req *http.Request) (*http.Response, error) {
	l.count(l.stage.Now())
	ctx, release := l.whileAlive(req.Context())
	resp, err := l.stage.Kubernetes.RoundTrip(req.WithContext(ctx))
	if err != nil {
		defer release()
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return nil, err
	}
	l.connected.Store(true)
	if mutexesIdle && req.Method != http.MethodGet && strings.Contains(req.URL.Path, "/nodes/") {
		l.awaitLook() // as a reply takes no time, it would else always overtake the informers' news of the write
	}
	resp.Request, resp.Body = req, releasing{resp.Body, release}
	return resp, nil
}

// releasing is a body whose context lasts until it is closed.
type releasing struct {
	io.ReadCloser
	release func()
}

func (r releasing) Close() error {
	defer r.release()
	return r.ReadCloser.Close()
}

type azureLink struct {
	*process
	server *arm.Server
	// current is the request that has the turn.
	current *azureCall
}

// An azureCall is what is known of one request.
type azureCall struct {
	link    *azureLink
	polling bool
	delayed *delayedRead
}

type callKey struct{}

func newAzureLink(p *process) *azureLink {
	l := &azureLink{process: p}
	l.server = arm.New(arm.Config{
		Cloud: p.Cloud, Scenario: p.Scenario, URL: url, Secret: p.secret,
		Turn: func(ctx context.Context, use func()) error {
			return p.stage.Turn(ctx, func() {
				l.current, _ = ctx.Value(callKey{}).(*azureCall)
				use()
			})
		},
		Landed: func(api history.API, pool int, reply azureapi.Reply) {
			p.sizes.noteRead(api, pool, reply)
			l.current.delayed = recordWaits(p.alive, p.Engine, p.History, api, pool, reply, l.current.polling)
		},
	})
	return l
}

// startSpan is Env.Span. Here it only tells whose request is whose.
func (l *azureLink) startSpan(ctx context.Context, name string) (context.Context, func()) {
	if ctx.Value(callKey{}) == nil {
		ctx = context.WithValue(ctx, callKey{}, &azureCall{link: l, polling: polls(name)})
	}
	return ctx, func() {}
}

// RoundTrip is Env.Transport.
func (l *azureLink) RoundTrip(req *http.Request) (*http.Response, error) {
	call := azureCall{link: l}
	if span, ok := req.Context().Value(callKey{}).(*azureCall); ok {
		call, l = *span, span.link // an SDK may know only one transport for all processes
	}
	if l.alive.Err() != nil {
		return forbidden(req), nil
	}
	l.count(l.stage.Now())
	if mutexesIdle && req.Method != http.MethodGet {
		l.awaitLook()
	}
	ctx, release := l.whileAlive(req.Context())
	defer release()
	resp, err := l.server.RoundTrip(req.WithContext(context.WithValue(ctx, callKey{}, &call)))
	switch {
	case l.alive.Err() != nil:
		return forbidden(req), nil
	case err == nil:
		resp.Request = req
	case ctx.Err() != nil:
		err = context.Cause(ctx)
		l.turn(func() { call.delayed.giveUp(l.History) })
	}
	return resp, err
}

// awaitLook has the size noted on which a write rests, though it was read at this very instant.
// The caller may hold a mutex, so it can wait only if the bubble takes a wait for one as idle.
func (p *process) awaitLook() {
	var looked chan struct{}
	if p.turn(func() { looked = p.looked }); looked != nil {
		<-looked
	}
}
