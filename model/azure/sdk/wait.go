package sdk

import (
	"cmp"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/sim"
)

// pollRetries is autorest's RetryAttempts. It pauses for 1, 2 and 4 s after them.
const pollRetries = 3

var waitBroken = history.NewBranch("client: a wait fails although its operation may not")

// wait follows autorest's WaitForCompletionRef and azcore's PollUntilDone. Giving up
// does not stop the operation.
func (s *sdk) wait(op azureapi.Operation, deadline time.Duration) (azureapi.ETag, error) {
	watch := s.cloud.Watch(op.ID)
	r := request{api: history.Poll, pool: watch.Pool, deadline: deadline, ofWait: true}
	var progress azureapi.Progress
	poll := func() (reply azureapi.Reply) {
		progress, reply = s.cloud.Poll(op.ID)
		return reply
	}
	if failure := s.pollUntilEnd(r, op.RetryAfter, poll, &progress); failure != nil {
		return 0, failure
	}
	if progress.Err != nil {
		return 0, progress.Err
	}

	// After a success both SDKs fetch the result: the scale set after a PUT, and the
	// operation's Location after a delete. If that fails, so does the wait.
	var set azureapi.ScaleSet
	fetch := poll
	if watch.API == history.SetCapacity {
		r.api = history.GetScaleSet
		fetch = func() (reply azureapi.Reply) {
			set, reply = s.cloud.GetScaleSet(r.pool)
			return reply
		}
	}
	if !s.does.PollsAreReads {
		r.deadline = sim.Never
	}
	if failure := s.call(r, fetch); failure != nil {
		return 0, s.giveUp(r, failure)
	}
	return set.ETag, nil
}

// pollUntilEnd returns nil once poll has put the operation's end into progress.
func (s *sdk) pollUntilEnd(r request, pause time.Duration, poll sender, progress *azureapi.Progress) *azureapi.Failure {
	var lastFailure *azureapi.Failure
	deadline := r.deadline
	if !s.pollsTimeOut {
		r.deadline = sim.Never
	}
	for failed := 0; s.sleep(pause, deadline); {
		failure := s.call(r, poll)
		lastFailure = cmp.Or(failure, lastFailure)
		switch {
		case failure == nil && progress.Ended:
			return nil
		case failed == pollRetries, failure != nil && !s.does.ForgivesFailedPolls:
			return s.giveUp(r, lastFailure)
		case failure != nil:
			pause = time.Second << failed
			failed++
		default:
			pause = cmp.Or(progress.RetryAfter, s.pollInterval())
		}
	}
	return errPollingTimeout
}

func (s *sdk) giveUp(r request, failure *azureapi.Failure) *azureapi.Failure {
	if s.engine.Now() >= r.deadline {
		return errPollingTimeout
	}
	s.history.Reach(waitBroken)
	return failure
}

// pollInterval holds unless Azure sends a Retry-After.
func (s *sdk) pollInterval() time.Duration {
	if s.does.PollsEveryFiveSeconds {
		return 5 * time.Second
	}
	return 30 * time.Second
}
