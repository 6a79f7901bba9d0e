package azure

import (
	"cmp"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/scenarios"
)

var throttled = history.NewBranch("azure: a request is throttled")

// A throttle is the token buckets of Microsoft Learn's "Understand how Azure
// Resource Manager throttles requests" and "Compute throttling limits".
type throttle struct {
	// Resource Manager keeps these two for each principal, so no other writer draws on them.
	reads, writes bucket
	// Compute keeps the rest for the subscription, or for one scale set.
	lists, gets, puts, deletes, polls bucket
	getsPerSet, putsPerSet            []bucket
}

func newThrottle(t *scenarios.Throttling, pools int) *throttle {
	const s, m = time.Second, time.Minute
	th := &throttle{
		reads:   newBucket(azureapi.PolicyReads, t.Reads, 250, 25, s),
		writes:  newBucket(azureapi.PolicyWrites, t.Writes, 200, 10, s),
		lists:   newBucket("HighCostGetVMScaleSet", t.Lists, 1080, 360, m),
		gets:    newBucket("GetVMScaleSet", t.Gets, 2400, 800, m),
		puts:    newBucket("UpdateVMScaleSet", t.Puts, 1500, 500, m),
		deletes: newBucket("DeleteVMScaleSetVM", t.Deletes, 1500, 500, m),
		polls:   newBucket("GetOperation", t.Polls, 15000, 5000, m),
	}
	for pool := range pools {
		gets := newBucket("GetVMScaleSetResource", t.GetsPerSet, 36, 12, m)
		puts := newBucket("UpdateVMScaleSetResource", t.PutsPerSet, 12, 4, m)
		gets.pool, puts.pool = pool, pool
		th.getsPerSet, th.putsPerSet = append(th.getsPerSet, gets), append(th.putsPerSet, puts)
	}
	return th
}

// buckets returns those that a request passes, in order. The last may be nil.
func (t *throttle) buckets(api history.API, pool int) [3]*bucket {
	switch api {
	case history.GetScaleSet:
		return [3]*bucket{&t.reads, &t.gets, &t.getsPerSet[pool]}
	case history.SetCapacity:
		return [3]*bucket{&t.writes, &t.puts, &t.putsPerSet[pool]}
	case history.Start:
		return [3]*bucket{&t.writes, &t.puts}
	case history.DeleteInstances, history.Deallocate:
		return [3]*bucket{&t.writes, &t.deletes}
	case history.Poll:
		return [3]*bucket{&t.reads, &t.polls}
	default:
		return [3]*bucket{&t.reads, &t.lists}
	}
}

type bucket struct {
	scenarios.Bucket
	policy string
	pool   int
	tokens int
	period time.Duration // the start of the one to which tokens belongs
	// recorded is the end of the last span that says that it is empty.
	recorded time.Duration
}

func newBucket(policy string, b scenarios.Bucket, size, refill int, every time.Duration) bucket {
	if b.Size == 0 {
		b = scenarios.Bucket{Size: size, Refill: refill, Every: every}
	}
	b.Refill, b.Every = cmp.Or(b.Refill, b.Size), cmp.Or(b.Every, time.Minute)
	return bucket{Bucket: b, policy: policy, pool: history.NoPool, tokens: b.Size}
}

func (b *bucket) refill(now time.Duration) {
	if periods := (now - b.period) / b.Every; periods > 0 {
		gained := min(int64(periods), int64(b.Size)) * int64(b.Refill)
		b.tokens = int(min(int64(b.tokens)+gained, int64(b.Size)))
		b.period += periods * b.Every
	}
}

// cost is one token, but one for each id of a delete. A delete larger than the
// bucket takes a full one, or it could never pass.
func (t *throttle) cost(b *bucket, ids int) int {
	if b == &t.deletes {
		return min(ids, b.Size)
	}
	return 1
}

// spend takes the request's tokens and returns nil, or takes none and returns the
// bucket that lacks them.
func (c *Cloud) spend(api history.API, pool, ids int) *bucket {
	t := c.throttle
	if t == nil {
		return nil
	}
	buckets := t.buckets(api, pool)
	for _, b := range buckets {
		if b != nil {
			if b.refill(c.engine.Now()); b.tokens < t.cost(b, ids) {
				c.history.Reach(throttled)
				return b
			}
		}
	}
	for _, b := range buckets {
		if b != nil {
			b.tokens -= t.cost(b, ids)
		}
	}
	return nil
}

// refusal is the 429 of an empty bucket. Its Retry-After lasts until the next refill.
func (b *bucket) refusal(now time.Duration) *azureapi.Failure {
	failure := known(codeThrottledByARM)
	if b.policy != azureapi.PolicyReads && b.policy != azureapi.PolicyWrites {
		failure.Code = azureapi.CodeNotAllowed
	}
	failure.Target, failure.RetryAfter = b.policy, tick.Floor(b.period+b.Every-now+time.Second-1)
	return failure
}

// recordEmpty adds a span until the bucket's next refill, unless there is one.
func (c *Cloud) recordEmpty(b *bucket, kind history.SpanKind, cause history.Ref) {
	if until := b.period + b.Every; until > b.recorded {
		b.recorded = until
		span := c.history.OpenSpan(kind, b.pool, cause)
		c.engine.At(until, tick.World, func() { c.history.CloseSpan(&span) })
	}
}

// Remaining returns what is left in each bucket that such a request passes: nothing
// without throttling. The pool matters only for a GET or PUT of one scale set.
func (c *Cloud) Remaining(api history.API, pool int) []azureapi.Budget {
	if c.throttle == nil {
		return nil
	}
	var budgets []azureapi.Budget
	for _, b := range c.throttle.buckets(api, pool) {
		if b != nil {
			b.refill(c.engine.Now())
			budgets = append(budgets, azureapi.Budget{Policy: b.policy, Left: b.tokens})
		}
	}
	return budgets
}
