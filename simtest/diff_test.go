package simtest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/realcode/plug"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

func TestDiffAllowsForPollingAndNothingElse(t *testing.T) {
	s, _ := scenarios.Builtin("size-drift")
	last := func(h *history.History) *history.Call { return &h.Calls[len(h.Calls)-1] }
	again := func(before time.Duration) func(*history.History) {
		return func(h *history.History) {
			h.Calls = append(h.Calls, *last(h))
			last(h).At = h.End - before
		}
	}
	for name, c := range map[string]struct {
		change func(*history.History)
		want   string
	}{
		"the same":         {func(*history.History) {}, ""},
		"one poll later":   {func(h *history.History) { last(h).At += 30 * time.Second }, ""},
		"later than that":  {func(h *history.History) { last(h).At += 31 * time.Second }, "on pool workers"},
		"another capacity": {func(h *history.History) { last(h).Capacity = 7 }, "setCapacity 7 (succeeded)"},
		"another instance": {func(h *history.History) { h.Calls[2].IDs = []int32{5} }, "part at 30s, on pool workers, after 2 steps alike"},
		"another outcome":  {func(h *history.History) { h.Calls[0].Outcome = history.Rejected }, "part at 10s"},
		"one less":         {func(h *history.History) { h.Calls = h.Calls[:len(h.Calls)-1] }, "provider: nothing more"},
		"one more":         {again(time.Minute), "model:    nothing more"},
		"one at the end":   {again(10 * time.Second), ""},
		"a crash before another capacity": {func(h *history.History) {
			last(h).Capacity = 7
			h.Exits = []history.Exit{
				{Entry: history.Entry{At: time.Minute, Pool: history.NoPool}, Reason: history.Panicked},
			}
		}, "provider: 1m it panicked"},
	} {
		t.Run(name, func(t *testing.T) {
			diff := Diff(t, s, func(r *runner) {
				r.replay = func(s *scenarios.Scenario) (*history.History, error) {
					h, err := plug.RunModel(s)
					require.NoError(t, err)
					c.change(h)
					return h, nil
				}
			})
			if c.want == "" {
				assert.Empty(t, diff)
			} else {
				assert.Contains(t, diff, c.want)
			}
		})
	}
}
