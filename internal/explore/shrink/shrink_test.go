package shrink

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/files/load"
	"github.com/azscalesim/azscalesim/scenarios"
)

func padded(t testing.TB) *scenarios.Scenario {
	t.Helper()
	s, err := load.Scenario("testdata/padded.yaml", nil)
	require.NoError(t, err)
	return s
}

func TestShrinkMakesNumbersSmallAndRound(t *testing.T) {
	s := Scenario(t.Context(), padded(t), Options{Replays: DefaultReplays, Keeps: func(s *scenarios.Scenario) bool {
		return slices.ContainsFunc(s.Pools, func(p scenarios.Pool) bool { return p.VMs >= 7 })
	}})
	assert.Equal(t, time.Minute, s.Duration)
	require.Len(t, s.Pools, 1)
	assert.Equal(t, []int{0, 7, 7}, []int{s.Pools[0].Min, s.Pools[0].VMs, s.Pools[0].Max})

	s = Scenario(t.Context(), padded(t), Options{Replays: DefaultReplays, Keeps: func(s *scenarios.Scenario) bool {
		return slices.ContainsFunc(s.Events, func(e scenarios.Event) bool {
			return e.At > 355*time.Second && e.At < 365*time.Second
		})
	}})
	require.Len(t, s.Events, 1)
	assert.Equal(t, 6*time.Minute, s.Events[0].At)
}

func TestShrinkKeepsToItsBudget(t *testing.T) {
	replays := 0
	Scenario(t.Context(), padded(t), Options{Replays: 9, Keeps: func(*scenarios.Scenario) bool {
		replays++
		return false
	}})
	assert.Equal(t, 9, replays)
}

func TestALongListCostsFewReplays(t *testing.T) {
	given := padded(t)
	given.Events = slices.Repeat([]scenarios.Event{{Do: scenarios.DoRestart}}, 1000)
	given.Events[617].Name = "needle"
	s := Scenario(t.Context(), given, Options{Replays: 60, Keeps: func(s *scenarios.Scenario) bool {
		return slices.ContainsFunc(s.Events, func(e scenarios.Event) bool { return e.Name == "needle" })
	}})
	assert.Len(t, s.Events, 1)
}

// A field that is added to the format must be added to fields.go.
func TestEveryFieldShrinks(t *testing.T) {
	// These say what a thing is, or are maps and lists that dropParts shortens.
	elsewhere := []string{
		"Autoscaler.Release", "Autoscaler.Provider", "Autoscaler.Patches", "Autoscaler.Flags", "Autoscaler.Config",
		"Fault.API", "Fault.Effect", "Event.Do", "Workload.Name", "Workload.CPU", "Workload.Load", "Pool.Name",
	}
	s := padded(t)
	s.Workloads[0].Load = make([]scenarios.LoadStep, 1)
	visited := map[uintptr]bool{}
	for _, f := range new(shrinker).fields(s) {
		visited[reflect.ValueOf(f).FieldByName("at").Pointer()] = true
	}
	for _, part := range []any{
		&s.Autoscaler, &s.Azure, &s.Kubernetes, &s.Faults[0], &s.Events[0],
		&s.Workloads[0], &s.Workloads[0].Load[0], &s.Pools[0],
	} {
		v := reflect.ValueOf(part).Elem()
		for _, f := range reflect.VisibleFields(v.Type()) {
			if name := v.Type().Name() + "." + f.Name; f.IsExported() && !slices.Contains(elsewhere, name) {
				assert.True(t, visited[v.FieldByIndex(f.Index).UnsafeAddr()], "fields.go lacks %s", name)
			}
		}
	}
}

func TestNoScenarioIsReplayedTwice(t *testing.T) {
	seen := map[string]bool{}
	Scenario(t.Context(), padded(t), Options{Replays: DefaultReplays, Keeps: func(s *scenarios.Scenario) bool {
		text := fmt.Sprint(len(s.Events), string(s.YAML()))
		assert.False(t, seen[text], text)
		seen[text] = true
		return len(s.Faults) > 0 && s.Pools[0].VMs >= 3
	}})
	assert.NotEmpty(t, seen)
}
