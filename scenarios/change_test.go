package scenarios

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const changeable = `
duration: 1h
autoscaler: {release: 1.28.6, flags: {scan-interval: 20s, v: 4}}
azure: {client: instant}
pools: [{name: a, min: 1, max: 5}, {name: a.min, max: 5}, {name: "0", max: 5}]
events: [{at: 1m, do: restart}]
faults: [{name: stuck, api: deleteInstances, effect: fail, until: 5m}]
invariants: {pods-get-nodes: off}
expect: {violates: [no-undrained-loss]}
variants:
  - {name: Later, about: Ends later., set: {faults.stuck.until: 9m}}
`

func TestWith(t *testing.T) {
	for _, c := range []struct {
		path, value string
		want        func(*Scenario)
	}{
		{"duration", "1d", func(s *Scenario) { s.Duration = 24 * time.Hour }},
		{"about", `"null"`, func(s *Scenario) { s.About = "null" }},
		{"autoscaler.release", "1.30", func(s *Scenario) { s.Autoscaler.Release = "1.30.7" }},
		{"autoscaler.flags.--scan-interval", "5s", func(s *Scenario) { s.Autoscaler.Flags["scan-interval"] = "5s" }},
		{"autoscaler.flags.v", "null", func(s *Scenario) { delete(s.Autoscaler.Flags, "v") }},
		{"autoscaler.flags.expander", "null", func(*Scenario) {}},
		{"autoscaler.flags", "{v: 2}", func(s *Scenario) { s.Autoscaler.Flags = map[string]string{"v": "2"} }},
		{"autoscaler.config.vmsscachettl", "30", func(s *Scenario) {
			s.Autoscaler.Config = map[string]string{"vmssCacheTTL": "30"}
		}},
		{"azure", "{deleteTime: 5s..9s}", func(s *Scenario) {
			s.Azure.DeleteTime = Range{5 * time.Second, 9 * time.Second}
		}},
		{"azure.throttling", "true", func(s *Scenario) { s.Azure.Throttling.Enabled = true }},
		{"azure.throttling.lists.size", "9", func(s *Scenario) {
			s.Azure.Throttling = Throttling{Enabled: true, Lists: Bucket{Size: 9}}
		}},
		{"azure.throttling", "{enabled: false, gets: {size: 9}}", func(s *Scenario) { s.Azure.Throttling.Gets.Size = 9 }},
		{"azure.client", "null", func(s *Scenario) { s.Azure.Client = SDK }},
		{"kubernetes.ghostTime", "1m", func(s *Scenario) { s.Kubernetes.GhostTime = time.Minute }},
		{"pools.a.max", "9", func(s *Scenario) { s.Pools[0].Max = 9 }},
		{"pools[0].min", "3", func(s *Scenario) { s.Pools[0].Min = 3 }},
		{"pools.a.min.min", "2", func(s *Scenario) { s.Pools[1].Min = 2 }},
		{"pools.1.zones", "2", func(s *Scenario) { s.Pools[1].Zones = Zones{1, 2} }},
		{"pools.0.max", "7", func(s *Scenario) { s.Pools[2].Max = 7 }},
		{"events.0.at", "2m", func(s *Scenario) { s.Events[0].At = 2 * time.Minute }},
		{"events.1", "{at: 0, do: restart}", func(s *Scenario) { s.Events = append(s.Events, Event{Do: DoRestart}) }},
		{"workloads.a.b", "{replicas: 2}", func(s *Scenario) { s.Workloads = []Workload{{Name: "a.b", Replicas: 2}} }},
		{"faults.stuck", "null", func(s *Scenario) { s.Faults = nil }},
		{"faults.stuck.until", "~", func(s *Scenario) { s.Faults[0].Until = 0 }},
		{"faults.stuck", "{api: poll, effect: hang}", func(s *Scenario) {
			s.Faults[0] = Fault{Name: "stuck", API: Poll, Effect: Hang, Probability: Always}
		}},
		{"invariants.pods-get-nodes", "null", func(s *Scenario) { s.Invariants = nil }},
		{"invariants.pods-get-nodes.within", "1m", func(s *Scenario) {
			s.Invariants[PodsGetNodes] = Bound{Off: true, Within: time.Minute}
		}},
		{"invariants.no-undrained-loss", "false", func(s *Scenario) {
			s.Invariants[NoUndrainedLoss] = Bound{Off: true}
		}},
		{"expect.scores.vmsLost.azure", "2", func(s *Scenario) {
			s.Expect.Scores = map[Score]float64{VMsLostToAzure: 2}
		}},
	} {
		t.Run(c.path+"="+c.value, func(t *testing.T) {
			s, want := parse(t, changeable), parse(t, changeable)
			got, err := s.With(Change{c.path, c.value})
			require.NoError(t, err)
			assert.Equal(t, want, s, "the original changed")
			c.want(want)
			assert.Equal(t, want, got)
			got.Variants = nil
			requireRoundTrip(t, got)
		})
	}
}

func TestMappingReachesInsideAnItemOrAddsOne(t *testing.T) {
	s, err := parse(t, smallest+"workloads: [{name: web}]").With(
		Change{"workloads.web.load.0", "{at: 0, requests: 5}"}, Change{"workloads.web.eu", "{replicas: 1}"})
	require.NoError(t, err)
	assert.Equal(t, []Workload{{Name: "web", Load: []LoadStep{{Requests: 5}}}, {Name: "web.eu", Replicas: 1}},
		s.Workloads)
}

func TestWithRefuses(t *testing.T) {
	for change, want := range map[Change]string{
		{"durration", "1h"}:        `durration: unknown key "durration"; did you mean "duration"?`,
		{"duration", "90"}:         `duration: "90" has no unit; write 90s for seconds or 90m for minutes`,
		{"duration", "null"}:       `duration is missing`,
		{"duration", ""}:           `duration: the value is empty; give one, or null to remove what is there`,
		{"duration.min", "1h"}:     `duration.min: "duration" has no keys; give it a value as a whole`,
		{"pools.a.max", "0"}:       `pools.a.min: min 1 is above max 0`,
		{"faults.stuk", "null"}:    `faults.stuk: nothing in the list is named "stuk"; did you mean "stuck"?`,
		{"events.1.at", "1m"}:      `events.1.at: there is no item 1; the list has 1, counted from 0`,
		{"events.0.do", "scale"}:   "events[0]: replicas is missing\nevents[0].workload: the scenario has no workloads",
		{"faults.stuck.ids", "[1"}: `faults.stuck.ids: the value cannot be read: invalid YAML, on this line or below: did not find expected ',' or ']'; check brackets, quotes and indentation, which takes no tabs`,
	} {
		_, err := parse(t, changeable).With(change)
		assert.EqualError(t, err, want)
	}
}

func TestVariant(t *testing.T) {
	s, want := parse(t, changeable), parse(t, changeable)
	want.About, want.Faults[0].Until, want.Expect, want.Variants = "Ends later.", 9*time.Minute, nil, nil
	got, err := s.Variant("later")
	require.NoError(t, err)
	assert.Equal(t, want, got)

	_, err = s.Variant("latter")
	assert.EqualError(t, err, `unknown variant "latter"; did you mean "Later"?`)
	_, err = got.Variant("later")
	assert.EqualError(t, err, `unknown variant "later": the scenario has none`)
}

func FuzzWith(f *testing.F) {
	f.Add("pools.a.min.zones", "[1, 2]", "pools[1].zones.0", "3")
	f.Add("invariants", "{pods-get-nodes: 5m}", "invariants.pods-get-nodes.off", "yes")
	f.Add("autoscaler", "{flags: [--v=2]}", "autoscaler.flags.scan-interval", "null")
	f.Add("variants.Later.set", "{seed: 2}", "expect.scores", "{vmsLost: {azure: 1}}")
	s := parse(f, changeable)
	f.Fuzz(func(t *testing.T, path1, value1, path2, value2 string) {
		if changed, err := s.With(Change{path1, value1}, Change{path2, value2}); err == nil {
			changed.Variants = nil // With does not try them, and Parse does
			requireRoundTrip(t, changed)
		}
	})
}
