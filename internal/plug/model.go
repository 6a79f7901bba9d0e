package plug

import (
	"math/rand"
	"time"

	"github.com/azscalesim/azscalesim/internal/azclient"
	"github.com/azscalesim/azscalesim/internal/history"
	"github.com/azscalesim/azscalesim/internal/nodegroup"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/autoscaler/vmss"
	"github.com/azscalesim/azscalesim/scenarios"
)

// RunModel replays the scenario on our model of its release, under the conditions
// that Runner.Run gives a provider, so that the two can be compared: the client is
// an SDK, and its retries draw the jitter that the real one draws.
func RunModel(s *scenarios.Scenario) (*history.History, error) {
	s = s.Clone()
	s.Azure.Client = scenarios.SDK
	source := rand.New(rand.NewSource(int64(s.Seed)))
	jitter := func(lo, hi time.Duration) time.Duration { return lo + time.Duration(source.Float64()*float64(hi-lo)) }
	return replay.Run(s, replay.Options{Provider: func(w *replay.World) nodegroup.Start {
		return func(env nodegroup.Env) (nodegroup.Provider, error) {
			return vmss.Start(env, azclient.NewWithJitter(env, w.Cloud, s, jitter))
		}
	}})
}
