package replay_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// run is a history with the questions that these tests ask of it.
type run struct{ *history.History }

func builtin(t testing.TB, name string) *scenarios.Scenario {
	t.Helper()
	s, err := scenarios.Builtin(name)
	require.NoError(t, err)
	return s
}

// variant returns a built-in's variant, or the built-in itself for "".
func variant(t testing.TB, name, variant string) *scenarios.Scenario {
	t.Helper()
	s := builtin(t, name)
	if variant == "" {
		return s
	}
	s, err := s.Variant(variant)
	require.NoError(t, err)
	return s
}

func parse(t testing.TB, text string) *scenarios.Scenario {
	t.Helper()
	s, err := scenarios.Parse("", []byte(text))
	require.NoError(t, err)
	return s
}

func replayOf(t testing.TB, s *scenarios.Scenario) run {
	t.Helper()
	h, err := replay.Run(s, replay.Options{})
	require.NoError(t, err)
	return run{h}
}

// at reads a time such as "17m20s".
func at(text string) time.Duration {
	d, err := time.ParseDuration(text)
	if err != nil {
		panic(err)
	}
	return d
}

func (r run) calls(api history.API) []history.Call {
	return slices.DeleteFunc(slices.Clone(r.Calls), func(c history.Call) bool {
		return c.API != api || c.By != history.Autoscaler
	})
}

func (r run) puts() []history.Call    { return r.calls(history.SetCapacity) }
func (r run) deletes() []history.Call { return r.calls(history.DeleteInstances) }

// state returns the first pool's numbers at a time.
func (r run) state(when string) history.PoolState {
	var state history.PoolState
	for _, s := range r.Pools[0].Samples {
		if s.At <= at(when) {
			state = s.PoolState
		}
	}
	return state
}

func (r run) spans(kind history.SpanKind) []history.Span {
	return slices.DeleteFunc(slices.Clone(r.Spans), func(s history.Span) bool { return s.Kind != kind })
}

func (r run) decisions(kind history.DecisionKind) []history.Decision {
	return slices.DeleteFunc(slices.Clone(r.Decisions), func(d history.Decision) bool { return d.Kind != kind })
}

func capacities(calls []history.Call) []int {
	var all []int
	for _, c := range calls {
		all = append(all, c.Capacity)
	}
	return all
}
