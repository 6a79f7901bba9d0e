package provider

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/simtest"
)

func TestTheIncidentBeforeAndAfterTheMend(t *testing.T) {
	s, err := scenarios.Builtin("size-drift")
	require.NoError(t, err)
	flawed, mended := simtest.WithProvider(t, startFlawed), simtest.WithProvider(t, startMended)

	result := simtest.Run(t, s, flawed)
	assert.Equal(t, 33.0, result.Score(scenarios.VMsLostToAutoscaler))
	picture, err := result.Plot("svg")
	require.NoError(t, err)
	assert.Contains(t, string(picture), "sent 53, had 86")
	assert.Empty(t, simtest.Diff(t, s, flawed))

	assert.Zero(t, simtest.Run(t, s, mended).Score(scenarios.VMsLostToAutoscaler))
	assert.Contains(t, simtest.Diff(t, s, mended), "  provider: 7m10s setCapacity 91 (succeeded)\n  model:    7m10s setCapacity 53 (succeeded)\n")
}

// A tap sums up the requests that pass, each with its nanosecond.
type tap struct {
	next http.RoundTripper
	mu   *sync.Mutex
	sum  hash.Hash
}

func (t tap) RoundTrip(r *http.Request) (*http.Response, error) {
	t.mu.Lock()
	fmt.Fprintln(t.sum, time.Now().UnixNano(), r.Method, r.URL)
	t.mu.Unlock()
	return t.next.RoundTrip(r)
}

func TestRunsRepeatUnderEveryKindOfFault(t *testing.T) {
	sum, mu := sha256.New(), new(sync.Mutex)
	tapped := simtest.WithProvider(t, func(env simtest.Env) (simtest.Provider, error) {
		env.Transport = tap{env.Transport, mu, sum}
		return startFlawed(env)
	})
	run := func(s *scenarios.Scenario) (*simtest.Result, []byte) {
		sum.Reset()
		return simtest.Run(t, s, tapped), sum.Sum(nil) // a freeze fails the test
	}

	type kind struct {
		scenarios.API
		scenarios.Effect
	}
	var kinds []kind
	for _, api := range scenarios.APIs() {
		for _, effect := range scenarios.Effects(api) {
			if api != scenarios.KubernetesAPI && api != scenarios.Deallocate && api != scenarios.Start {
				kinds = append(kinds, kind{api, effect})
			}
		}
	}
	fired := 0 // each kind is added to scenarios until it fires, and then the next
	worlds := simtest.Scenarios(simtest.Releases("1.28.6", "1.36.1"))
	for i := 0; i < 200 && fired < len(kinds); i++ {
		s, k := worlds.Example(i), kinds[fired%len(kinds)]
		s.Duration = min(s.Duration, 30*time.Minute)
		s.Events = before(s.Duration, s.Events, func(e scenarios.Event) time.Duration { return e.At })
		s.Faults = before(s.Duration, s.Faults, func(f scenarios.Fault) time.Duration { return f.From })
		s.Faults = append([]scenarios.Fault{sometimes(k.API, k.Effect)}, s.Faults...)

		first, firstRequests := run(s)
		second, secondRequests := run(s)
		require.Equal(t, firstRequests, secondRequests, "%s", s.YAML())
		require.Equal(t, first.Violations, second.Violations, "%s", s.YAML())
		require.Equal(t, first.Score(scenarios.VMHours), second.Score(scenarios.VMHours), "%s", s.YAML())
		if !slices.Contains(first.UnfiredFaults, s.Faults[0].Name) {
			fired++
		}
	}
	assert.GreaterOrEqual(t, fired, len(kinds), "%v never fired", kinds[fired%len(kinds)])
}

// sometimes returns a fault that meets every other call, once the provider has started.
func sometimes(api scenarios.API, effect scenarios.Effect) scenarios.Fault {
	f := scenarios.NewFault(api, effect)
	f.Name, f.From, f.Probability = "each-kind-in-turn", time.Second, scenarios.Always/2
	if effect == scenarios.Slow || effect == scenarios.Stale {
		f.After = &scenarios.Range{Min: 20 * time.Second, Max: 5 * time.Minute}
	}
	return f
}

func before[T any](end time.Duration, all []T, at func(T) time.Duration) (kept []T) {
	for _, item := range all {
		if at(item) < end {
			kept = append(kept, item)
		}
	}
	return kept
}
