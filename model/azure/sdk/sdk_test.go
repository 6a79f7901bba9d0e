package sdk

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// A timing is what a script logs on each of the two SDKs.
type timing struct {
	name string
	setup
	script           func(*bench)
	autorest, azcore string
}

func (c setup) with(config map[string]string) setup { c.config = config; return c }
func (c setup) atLongest() setup                    { c.longest = true; return c }

func listAt(times ...time.Duration) func(*bench) {
	return func(b *bench) {
		for _, at := range times {
			b.sleepUntil(at)
			b.list()
		}
	}
}

// measured are the times that the providers of 1.28.6 and 1.36.1 took against a fake
// Azure. Where those vary, one case has the shortest and one the longest.
var measured = []timing{
	{
		"a PUT", setup{}, (*bench).put,
		"write@0, poll@0, poll@30, poll@60, poll@90, get@90, ok@90", "",
	}, {
		"a delete", setup{}, (*bench).delete,
		"write@0, poll@0, poll@30, poll@60, poll@60, ok@60", "",
	}, {
		"Retry-After on the first reply", setup{azure: func(a *scenarios.Azure) { a.PutRetryAfter = 10 * s }}, (*bench).put,
		"write@0, poll@10, poll@40, poll@70, poll@100, get@100, ok@100", "",
	}, {
		"and on polls", setup{azure: func(a *scenarios.Azure) { a.PutRetryAfter, a.PollRetryAfter = 10*s, 25*s }}, (*bench).put,
		"write@0, poll@10, poll@35, poll@60, poll@85, poll@110, get@110, ok@110", "",
	}, {
		"a 500", refused(scenarios.ListScaleSets, 0, 500, 0), (*bench).list,
		"list@0, 500 InternalServerError@0",
		"list@0, list@4, list@16, list@44, 500 InternalServerError@44",
	}, {
		"a reset", always(scenarios.SetCapacity, scenarios.Reset).atLongest(), (*bench).put,
		"write@0, 0 ConnectionReset@0",
		"write@0, write@6.5, write@26, write@71.5, 0 ConnectionReset@71.5",
	}, {
		"no reply", always(scenarios.ListScaleSets, scenarios.Hang), (*bench).list,
		"list@0, 0 Timeout@180",
		"list@0, list@64, list@136, 0 Timeout@180",
	}, {
		"a short 429 on a list", refused(scenarios.ListScaleSets, 1, 429, 30*s), listAt(0, 29*s, 30*s),
		"list@0, 429 TooManyRequests@0, 0 ClientThrottled@29, list@30, ok@30",
		"list@0, list@44, ok@44, list@44, ok@44, list@44, ok@44",
	}, {
		"a long 429 on a list", refused(scenarios.ListScaleSets, 1, 429, 600*s), listAt(0, 100*s, 600*s),
		"list@0, 429 TooManyRequests@0, 0 ClientThrottled@100, list@600, ok@600",
		"list@0, 0 TooManyRequests@44, 0 TooManyRequests@144, list@600, ok@600",
	}, {
		"a short 429 on a poll", refused(scenarios.Poll, 1, 429, 30*s), (*bench).delete,
		"write@0, poll@0, poll@1, poll@31, poll@61, poll@61, ok@61",
		"write@0, poll@0, poll@44, poll@74, poll@74, ok@74",
	}, {
		"a long 429 on a poll", refused(scenarios.Poll, 1, 429, 600*s), func(b *bench) { b.delete(); b.list(); b.listVMs() },
		"write@0, poll@0, poll@1, poll@31, poll@61, poll@61, ok@61, list@61, ok@61, vms@61, ok@61",
		"write@0, poll@0, 0 TooManyRequests@44, 0 TooManyRequests@88, vms@88, ok@88",
	}, {
		"an operation that fails", always(scenarios.SetCapacity, scenarios.Fail), (*bench).put,
		"write@0, poll@0, poll@30, poll@60, poll@90, 0 AllocationFailed@90", "",
	}, {
		"an operation that hangs", always(scenarios.DeleteInstances, scenarios.Hang), (*bench).delete,
		"write@0, poll@0, 58 more, poll@1770, 0 PollingTimeout@1800", "",
	}, {
		"a final GET that fails", refused(scenarios.GetScaleSet, 0, 403, 0), (*bench).put,
		"write@0, poll@0, poll@30, poll@60, poll@90, get@90, 403 AuthorizationFailed@90", "",
	},
}

var (
	backoff   = map[string]string{"cloudProviderBackoff": "true"}
	rateLimit = map[string]string{"cloudProviderRateLimit": "true"}
	oneRead   = map[string]string{
		"cloudProviderRateLimit": "true", "cloudProviderRateLimitQPS": "0.02", "cloudProviderRateLimitBucket": "1",
		"cloudProviderRateLimitQPSWrite": "1", "cloudProviderRateLimitBucketWrite": "1",
	}
)

// derived are cases that follow from the sources of the two SDKs.
var derived = []timing{
	{
		"polls that keep failing", refused(scenarios.Poll, 0, 404, 0), (*bench).delete,
		"write@0, poll@0, poll@1, poll@3, poll@7, 404 ResourceNotFound@7",
		"write@0, poll@0, 404 ResourceNotFound@0",
	}, {
		"three failed polls, and then a good one", refused(scenarios.Poll, 3, 500, 0), (*bench).delete,
		"write@0, poll@0, poll@1, poll@3, poll@7, 500 InternalServerError@7",
		"write@0, poll@0, poll@4, poll@16, poll@44, poll@74, poll@74, ok@74",
	}, {
		"a final GET with no reply", always(scenarios.GetScaleSet, scenarios.Hang), (*bench).put,
		"write@0, poll@0, poll@30, poll@60, poll@90, get@90",
		"write@0, poll@0, poll@30, poll@60, poll@90, get@90, get@154, get@226, get@314, 0 Timeout@374",
	}, {
		"a short Retry-After on a 503", refused(scenarios.ListVMs, 1, 503, 20*s).with(backoff), func(b *bench) { b.listVMs(); b.listVMs() },
		"vms@0, 503 ServiceUnavailable@0, 0 ClientThrottled@0",
		"vms@0, vms@20, ok@20, vms@20, ok@20",
	}, {
		"a long one", refused(scenarios.GetScaleSet, 1, 503, 61*s), func(b *bench) { b.get(); b.list() },
		"get@0, 503 ServiceUnavailable@0, 0 ClientThrottled@0",
		"get@0, 503 ServiceUnavailable@0, list@0, ok@0",
	}, {
		"a throttled PUT", refused(scenarios.SetCapacity, 1, 429, 600*s), func(b *bench) { b.put(); b.delete(); b.list() },
		"write@0, 429 TooManyRequests@0, 0 ClientThrottled@0, list@0, ok@0",
		"write@0, 0 TooManyRequests@44, 0 TooManyRequests@88, list@88, ok@88",
	}, {
		"a throttled delete", refused(scenarios.DeleteInstances, 0, 429, 600*s), func(b *bench) { b.delete(); b.delete() },
		"write@0, 429 TooManyRequests@0, write@0, 429 TooManyRequests@0",
		"write@0, 0 TooManyRequests@44, 0 TooManyRequests@88",
	}, {
		"back-off", refused(scenarios.ListScaleSets, 0, 500, 0).with(backoff), (*bench).list,
		"list@0, list@5, list@12.5, list@23.75, list@40.625, list@65.937, 500 InternalServerError@65.937",
		"list@0, list@4, list@16, list@44, 500 InternalServerError@44",
	}, {
		"back-off that outlasts the call",
		refused(scenarios.ListScaleSets, 0, 500, 0).atLongest().with(map[string]string{
			"cloudProviderBackoff": "true", "cloudProviderBackoffDuration": "20", "cloudProviderBackoffExponent": "2",
		}), (*bench).list,
		"list@0, list@40, list@120, 0 Timeout@180",
		"list@0, list@6.5, list@26, list@71.5, 500 InternalServerError@71.5",
	}, {
		"a rate limit without figures", setup{config: rateLimit}, listAt(0, 0, 0, 0, 0, 0, s),
		"list@0, ok@0, list@0, ok@0, list@0, ok@0, list@0, ok@0, list@0, ok@0, 0 RateLimited@0, list@1, ok@1",
		"0 RateLimited@0, 0 RateLimited@0, 0 RateLimited@0, 0 RateLimited@0, 0 RateLimited@0, 0 RateLimited@0, 0 RateLimited@1",
	}, {
		"a rate limit on VM lists and polls", setup{config: oneRead}, func(b *bench) { b.listVMs(); b.listVMs(); b.delete() },
		"vms@0, ok@0, 0 RateLimited@0, write@0, poll@0, poll@30, poll@60, poll@60, ok@60",
		"vms@0, ok@0, vms@0, ok@0, write@0, poll@0, 0 RateLimited@30",
	},
}

// want is the log for a release. An empty azcore means that the SDKs agree.
func (c timing) want(release string) string {
	if release < "1.35" || c.azcore == "" {
		return c.autorest
	}
	return c.azcore
}

func TestTimings(t *testing.T) {
	for _, c := range slices.Concat(measured, derived) {
		for _, name := range []string{"1.28.6", "1.34.5", "1.35.0", "1.36.1"} {
			assert.Equal(t, c.want(name), c.run(t, name, nil, c.script).String(), "%s on %s", c.name, name)
		}
	}
}

func TestFlippingAnyBehaviourFailsACase(t *testing.T) {
	fields := reflect.TypeFor[release.ClientBehaviors]()
	for i := range fields.NumField() {
		flip := func(s *release.Settings) {
			field := reflect.ValueOf(&s.ClientBehaviors).Elem().Field(i)
			field.SetBool(!field.Bool())
		}
		for _, name := range []string{"1.28.6", "1.36.1"} {
			fails := func(c timing) bool { return c.run(t, name, flip, c.script).String() != c.want(name) }
			assert.True(t, slices.ContainsFunc(slices.Concat(measured, derived), fails), "%s on %s",
				fields.Field(i).Name, name)
		}
	}
}

func TestEachTryOfALostReplyIsACall(t *testing.T) {
	c := always(scenarios.SetCapacity, scenarios.LostReply)
	c.faults[0].Times = 1
	b := c.run(t, "1.36.1", nil, (*bench).put)
	require.Len(t, b.history.Calls, 2)
	first, second := b.history.Calls[0], b.history.Calls[1]
	assert.Equal(t, []any{history.LostReply, 1}, []any{first.Outcome, first.Creates})
	assert.Equal(t, []any{history.Succeeded, 0, 4 * s}, []any{second.Outcome, second.Creates, second.At})
}

func TestALockOutIsOnRecord(t *testing.T) {
	for api, kind := range map[scenarios.API]history.SpanKind{scenarios.ListScaleSets: history.Blind, scenarios.SetCapacity: history.Barred} {
		b := refused(api, 1, 429, 600*s).run(t, "1.28.6", nil, func(b *bench) { b.list(); b.put(); b.list() })
		span := b.history.Spans[len(b.history.Spans)-1]
		assert.Equal(t, []any{kind, 0 * s, 600 * s}, []any{span.Kind, span.At, span.Until})
		if kind == history.Blind {
			require.Len(t, b.history.BadReads, 2)
			assert.Equal(t, history.Ref{Table: history.BadReads}, b.history.BadReads[1].Cause,
				"the 429 caused the refusal")
		}
	}
}
