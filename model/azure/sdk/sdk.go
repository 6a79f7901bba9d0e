package sdk

import (
	"net/http"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
)

// These are azclient's options for azcore (GetDefaultAzCoreClientOption).
const (
	tryTimeout   = time.Minute
	retries      = 3
	retryDelay   = 5 * time.Second
	longestRetry = time.Minute
)

const codeLockedOut = "ClientThrottled"

var (
	errThrottled = &azureapi.Failure{
		Code: azureapi.CodeTooManyRequests, Message: "throttled due to too many requests",
	}
	errRateLimited = &azureapi.Failure{Code: "RateLimited", Message: "the client's own rate limit is reached"}
)

var (
	retried     = history.NewBranch("client: a call is tried again")
	lockedOut   = history.NewBranch("client: a lock-out refuses a call")
	rateLimited = history.NewBranch("client: the rate limit refuses a call")
)

// An sdk is what a release's Azure libraries do around each request.
type sdk struct {
	link
	does   *release.ClientBehaviors
	config *release.Config
	jitter Jitter
	// pollsTimeOut says that the deadline of a wait is the provider's, which ends a poll
	// that is under way. autorest's own is looked at only between polls.
	pollsTimeOut bool
	// These say that such a write rests on a fresh count, which a later try would lack.
	deletesOnce, startsOnce bool

	// Upstream has one client for scale sets and one for their VMs.
	setReads, setWrites, vmReads throttleState
}

// A throttleState is the rate limit and the lock-out of the reads or the writes of one of
// upstream's clients, over all pools.
type throttleState struct {
	limiter     *limiter // nil without a rate limit
	lockedUntil time.Duration
	lockedBy    history.Ref
}

func newSDK(l link, settings *release.Settings, jitter Jitter) *sdk {
	s := &sdk{
		link: l, does: &settings.ClientBehaviors, config: &settings.Config, jitter: jitter,
		pollsTimeOut: settings.WatchTimesOut,
		deletesOnce:  settings.DeleteCountsFirst, startsOnce: settings.ScaleUpCountsFirst,
	}
	if s.config.RateLimit {
		reads, writes := newLimiters(s.config, s.does.RateLimitHasDefaults, l.engine.Now())
		s.setReads.limiter, s.setWrites.limiter = &reads, &writes
		if s.does.RateLimitsVMLists {
			vmReads := reads
			s.vmReads.limiter = &vmReads
		}
	}
	return s
}

// throttleStateOf returns nil for a request that passes by the limits and lock-outs.
func (s *sdk) throttleStateOf(r request) *throttleState {
	switch {
	case r.ofWait && !s.does.PollsAreReads:
		return nil
	case r.writes():
		return &s.setWrites
	case r.api == history.ListVMs:
		return &s.vmReads
	default:
		return &s.setReads
	}
}

// call tries a request as often as the release does.
func (s *sdk) call(r request, send sender) *azureapi.Failure {
	l := s.throttleStateOf(r)
	if l != nil && l.limiter != nil && !l.limiter.take(s.engine.Now()) {
		return s.overLimit(r, l.limiter)
	}
	for tries := 1; ; tries++ {
		failure := s.try(r, l, send)
		if failure == nil || s.engine.Now() >= r.deadline {
			return failure
		}
		pause, again := s.pauseAfter(tries, failure)
		sentOnce := s.deletesOnce && r.api.ScalesDown() || s.startsOnce && r.api == history.Start
		if !again || sentOnce {
			return failure
		}
		s.history.Reach(retried)
		if s.history.Tracing {
			s.history.Notef(r.pool, "the client will try %s again in %s (%s)",
				r.api, pause.Round(time.Second), failure.Code)
		}
		if !s.sleep(pause, r.deadline) {
			return errTimeout
		}
	}
}

func (s *sdk) try(r request, l *throttleState, send sender) *azureapi.Failure {
	now, deadline := s.engine.Now(), r.deadline
	if l != nil && now < l.lockedUntil {
		return s.refuse(r, l)
	}
	if s.does.TriesTimeOut {
		deadline = min(deadline, now+tryTimeout)
	}
	reply := s.exchange(r, deadline, send)
	if reply.Err == nil {
		return nil
	}
	tooMany := reply.Err.Status == http.StatusTooManyRequests
	replyLocksOut := tooMany || !s.does.HidesThrottling
	callLocksOut := r.api != history.DeleteInstances || s.does.DeleteLocksOut
	if l != nil && replyLocksOut && callLocksOut {
		s.lockOut(r, l, reply)
	}
	if tooMany && s.does.HidesThrottling {
		return errThrottled
	}
	return reply.Err
}

func (s *sdk) lockOut(r request, l *throttleState, reply azureapi.Reply) {
	if reply.Err.RetryAfter <= 0 {
		return
	}
	l.lockedUntil, l.lockedBy = s.engine.Now()+reply.Err.RetryAfter, reply.Cause
	if r.writes() {
		s.record(history.Barred, history.NoPool, s.history.Calls[reply.Cause.Index].Fault, l.lockedUntil)
	} else {
		s.record(history.Blind, history.NoPool, reply.Cause, l.lockedUntil)
	}
}

// refuse fails a try inside a lock-out. It never reaches Azure.
func (s *sdk) refuse(r request, l *throttleState) *azureapi.Failure {
	s.history.Reach(lockedOut)
	failure := errThrottled
	if !s.does.HidesThrottling {
		failure = &azureapi.Failure{
			Code: codeLockedOut, Message: "client throttled", RetryAfter: l.lockedUntil - s.engine.Now(),
		}
	}
	return s.fail(r, failure, l.lockedBy).Err
}

func (s *sdk) overLimit(r request, l *limiter) *azureapi.Failure {
	s.history.Reach(rateLimited)
	reply := s.fail(r, errRateLimited, history.Ref{})
	if until := l.nextToken(); !r.writes() && until > l.recorded {
		l.recorded = until
		s.record(history.Blind, history.NoPool, reply.Cause, until)
	}
	return reply.Err
}

// pauseAfter says whether, and after how long, a try that failed is followed by another.
func (s *sdk) pauseAfter(tries int, failure *azureapi.Failure) (pause time.Duration, again bool) {
	switch failure.Status {
	case 0, http.StatusRequestTimeout, http.StatusInternalServerError,
		http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
	default:
		return 0, false
	}
	if s.does.RetriesUnasked {
		return s.azcorePause(tries, failure)
	}
	return s.backoffPause(tries, failure)
}

// azcorePause follows azcore's retryPolicy: 5, 15 and 35 s, each times 0.8 to 1.3.
func (s *sdk) azcorePause(tries int, failure *azureapi.Failure) (time.Duration, bool) {
	switch {
	case tries > retries:
		return 0, false
	case failure.RetryAfter > 0 && failure.Status != 0:
		return failure.RetryAfter, failure.RetryAfter <= longestRetry
	}
	pause := (1<<tries - 1) * retryDelay
	return s.jitter(pause*8/10, pause*13/10), true
}

// backoffPause follows cloud-provider-azure's doBackoffRetry, which takes any
// Retry-After for throttling and leaves it to the lock-out.
func (s *sdk) backoffPause(tries int, failure *azureapi.Failure) (time.Duration, bool) {
	if !s.config.Backoff || tries >= s.config.BackoffTries || failure.RetryAfter > 0 {
		return 0, false
	}
	pause := s.config.BackoffPause
	if factor := s.config.BackoffFactor; factor != 0 && factor != release.One {
		for i := 1; i < tries && 0 < pause && pause < longestBackoff; i++ {
			pause = times(pause, factor)
		}
	}
	return s.jitter(pause, pause+times(pause, s.config.BackoffJitter)), true
}

// longestBackoff keeps a pause that goes on growing within 64 bits.
const longestBackoff = 24 * time.Hour

// times multiplies to the millisecond.
func times(d time.Duration, factor release.Decimal) time.Duration {
	return min(d, longestBackoff) / time.Millisecond * time.Duration(factor) / time.Duration(release.One) * time.Millisecond
}
