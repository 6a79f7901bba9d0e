// Package sdk is the layer between a provider and the model of Azure: the time
// that calls take and, for the sdk client, each release's polling, retries,
// time-outs and lock-outs.
package sdk

import (
	"net/http"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/azure"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

var (
	errTimeout        = &azureapi.Failure{Code: azureapi.CodeTimeout, Message: "context deadline exceeded"}
	errPollingTimeout = &azureapi.Failure{Code: azureapi.CodePollingTimeout, Message: "context deadline exceeded"}
)

var timedOut = history.NewBranch("client: a request times out")

// Jitter draws one pause before a retry, from lo to hi.
type Jitter func(lo, hi time.Duration) time.Duration

// New returns the scenario's client, for one process of the autoscaler.
func New(env cloudprovider.Env, c *azure.Cloud, s *scenarios.Scenario) azureapi.Client {
	// Each process has a stream of its own, so that a crash loop does not repeat itself.
	rand := env.Engine.OwnRand("retry", env.Engine.Now().String())
	return NewWithJitter(env, c, s, rand.Between)
}

// NewWithJitter is New for a caller who wants to choose the pauses before retries.
func NewWithJitter(env cloudprovider.Env, c *azure.Cloud, s *scenarios.Scenario, jitter Jitter) azureapi.Client {
	cl := &client{link: link{engine: env.Engine, history: env.History, cloud: c}, conditional: env.Settings.Config.ETag}
	if s.Azure.Client == scenarios.SDK {
		cl.sdk = newSDK(cl.link, env.Settings, jitter)
	}
	return cl
}

type client struct {
	link
	sdk *sdk // nil for the instant client
	// followUp is the request that shares the deadline of one that has just ended. After a
	// 412 the provider reads and writes again under the first PUT's context
	// (retryCreateOrUpdateWithFreshETag).
	followUp    request
	followUpAt  time.Duration
	conditional bool // enableVMSSEtag
}

// A request is one call of the client, however many tries it takes.
type request struct {
	api      history.API
	pool     int
	deadline time.Duration
	ofWait   bool // it is a poll, or the read that follows the last poll
}

func (r request) writes() bool { return r.api.IsWrite() }

// A sender makes a request land in Azure, and keeps its result.
type sender func() azureapi.Reply

func (c *client) ListScaleSets() (sets []azureapi.ScaleSet, err error) {
	err = c.call(history.ListScaleSets, history.NoPool, func() (reply azureapi.Reply) {
		sets, reply = c.cloud.ListScaleSets()
		return reply
	})
	return result(sets, err)
}

func (c *client) GetScaleSet(pool int) (set azureapi.ScaleSet, err error) {
	err = c.callUntil(sim.Never, history.GetScaleSet, pool, func() (reply azureapi.Reply) {
		set, reply = c.cloud.GetScaleSet(pool)
		return reply
	})
	return result(set, err)
}

func (c *client) ListVMs(pool int) (vms []azureapi.VM, err error) {
	err = c.call(history.ListVMs, pool, func() (reply azureapi.Reply) {
		vms, reply = c.cloud.ListVMs(pool)
		return reply
	})
	return result(vms, err)
}

func (c *client) SetCapacity(pool, capacity int, ifMatch azureapi.ETag, cause history.Ref) (op azureapi.Operation, err error) {
	err = c.call(history.SetCapacity, pool, func() (reply azureapi.Reply) {
		op, reply = c.cloud.SetCapacity(pool, capacity, ifMatch, cause)
		return reply
	})
	return result(op, err)
}

func (c *client) DeleteInstances(r azureapi.Removal, force bool) (op azureapi.Operation, err error) {
	err = c.callUntil(r.Deadline, history.DeleteInstances, r.Pool, func() (reply azureapi.Reply) {
		op, reply = c.cloud.DeleteInstances(r.Pool, r.IDs, force, r.Cause)
		return reply
	})
	return result(op, err)
}

func (c *client) Deallocate(r azureapi.Removal) (op azureapi.Operation, err error) {
	err = c.callUntil(r.Deadline, history.Deallocate, r.Pool, func() (reply azureapi.Reply) {
		op, reply = c.cloud.Deallocate(r.Pool, r.IDs, r.Cause)
		return reply
	})
	return result(op, err)
}

func (c *client) Start(pool int, ids []int32, cause history.Ref) (op azureapi.Operation, err error) {
	err = c.call(history.Start, pool, func() (reply azureapi.Reply) {
		op, reply = c.cloud.Start(pool, ids, cause)
		return reply
	})
	return result(op, err)
}

func (c *client) Wait(op azureapi.Operation, deadline time.Duration) (azureapi.ETag, error) {
	if c.sdk != nil {
		return c.sdk.wait(op, deadline)
	}
	watch := c.cloud.Watch(op.ID)
	if watch.Due <= deadline {
		deadline = sim.Never // which spares the queue a timer that cannot fire
	}
	if !watch.Done.Wait(c.engine, deadline) {
		return 0, errPollingTimeout
	}
	return watch.ETag, asError(watch.Err)
}

func (c *client) call(api history.API, pool int, send sender) error {
	return c.callUntil(c.engine.Now()+azureapi.CallTimeout, api, pool, send)
}

func (c *client) callUntil(deadline time.Duration, api history.API, pool int, send sender) error {
	r := request{api: api, pool: pool, deadline: deadline}
	followUpIsDue := c.followUp.deadline > 0 && c.followUpAt == c.engine.Now()
	follows := followUpIsDue && c.followUp.api == api && c.followUp.pool == pool
	if follows {
		r.deadline, c.followUp = c.followUp.deadline, request{}
	}
	var failure *azureapi.Failure
	if c.sdk != nil {
		failure = c.sdk.call(r, send)
	} else {
		failure = c.exchange(r, r.deadline, send).Err
	}
	staleETag := c.conditional && failure != nil && failure.Status == http.StatusPreconditionFailed
	switch {
	case !follows && api == history.SetCapacity && staleETag:
		r.api = history.GetScaleSet
		c.followUp, c.followUpAt = r, c.engine.Now()
	case follows && api == history.GetScaleSet && failure == nil:
		r.api = history.SetCapacity
		c.followUp, c.followUpAt = r, c.engine.Now()
	}
	return asError(failure)
}

// result drops an answer that Azure gave but the caller never got.
func result[T any](answer T, err error) (T, error) {
	if err != nil {
		var none T
		return none, err
	}
	return answer, nil
}

func asError(failure *azureapi.Failure) error {
	if failure == nil {
		return nil
	}
	return failure
}

// A link carries single requests to Azure.
type link struct {
	engine  *sim.Engine
	history *history.History
	cloud   *azure.Cloud
}

// exchange sends a request once, and waits for its reply until the deadline.
func (l *link) exchange(r request, deadline time.Duration, send sender) azureapi.Reply {
	l.engine.Yield()
	trip := l.cloud.RoundTrip()
	if !l.sleep(trip/2, deadline) {
		return l.timeOut(r, history.Ref{})
	}
	l.engine.Yield()
	reply := send()
	back := trip - trip/2 + reply.Delay
	if reply.Delay > 0 && !r.writes() && !r.ofWait {
		// The fault may be over before the wait is. The main loop serves all pools,
		// so none of them is read meanwhile. A restart ends the span too.
		span := l.history.OpenSpan(history.Blind, history.NoPool, reply.Cause)
		defer l.history.CloseSpan(&span)
	}
	if !l.sleep(back, deadline) {
		return l.timeOut(r, reply.Cause)
	}
	l.engine.Yield()
	return reply
}

func (l *link) timeOut(r request, cause history.Ref) azureapi.Reply {
	l.history.Reach(timedOut)
	if cause.Table == history.Calls {
		if call := &l.history.Calls[cause.Index]; call.Outcome != history.Rejected {
			call.Outcome, call.Code = history.LostReply, errTimeout.Code
		}
	}
	return l.fail(r, errTimeout, cause)
}

// fail is a failure that Azure knows nothing of, and so has not recorded.
func (l *link) fail(r request, failure *azureapi.Failure, cause history.Ref) azureapi.Reply {
	if !r.writes() && r.api != history.Poll {
		cause = l.history.AddBadRead(history.BadRead{
			Entry: history.Because(r.pool, cause), API: r.api, Code: failure.Code,
		})
	}
	return azureapi.Reply{Err: failure, Cause: cause}
}

// sleep waits for d and reports true, unless the deadline comes first.
func (l *link) sleep(d, deadline time.Duration) bool {
	left := deadline - l.engine.Now()
	l.engine.Sleep(min(d, left))
	return d < left
}

// record adds a span from now on.
func (l *link) record(kind history.SpanKind, pool int, cause history.Ref, until time.Duration) {
	h := l.history
	span := h.OpenSpan(kind, pool, cause)
	if until < sim.Never {
		l.engine.At(until, tick.World, func() { h.CloseSpan(&span) })
	}
}
