package scenarios

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestYAMLHasOnlyWhatDiffers(t *testing.T) {
	s := parse(t, `
duration: 3600s
seed: 1
autoscaler: {provider: vmss, flags: {--max-nodes-total: "9"}}
azure: {createTime: 90s, deleteTime: 60s..3m}
pools: [{name: a, min: 0, max: 5, cpu: 4000m, memory: 32768Mi}]
workloads: [{name: web, cpu: 0.9}]
events: [{at: 0s, do: scale, replicas: 0}]
faults: [{api: poll, effect: reject, probability: 1, status: 0}]
invariants: {pods-get-nodes: false}
expect: {}`)
	s.Autoscaler.Release = "1.30"
	assert.Equal(t, `version: 1
duration: 1h
autoscaler:
  release: 1.30.7
  flags: {max-nodes-total: 9}
azure:
  deleteTime: 1m..3m
pools:
  - {name: a, max: 5, vms: 0, memory: 32Gi}
workloads:
  - {name: web, cpu: 900m}
events:
  - {at: 0s, do: scale, replicas: 0}
faults:
  - {api: poll, effect: reject, status: 0}
invariants:
  pods-get-nodes: off
expect:
  violates: []
`, string(s.YAML()))
}

func TestCommentedYAML(t *testing.T) {
	s := parse(t, smallest)
	text := s.CommentedYAML(map[string]string{
		"":                   "Imported.\nseed: 2 \x1b[2J",
		"autoscaler.release": "a guess",
		"azure.createTime":   "not in the log",
		"pools.a":            "from --nodes",
		"pools.a.cpu":        "no VM size was given",
	})
	assert.Equal(t, `# Imported.
# seed: 2 \x1b[2J
version: 1
duration: 1h
autoscaler:
  # a guess
  release: 1.36.1
azure:
  # not in the log
  createTime: 90s
pools:
  # from --nodes
  # cpu: no VM size was given
  - {name: a, max: 5, vms: 0, cpu: 4}
`, string(text))
	assert.Equal(t, s, parse(t, string(text)))

	for _, path := range []string{"pools.b", "autoscaler.flags.v", "expect.violates"} {
		assert.Equal(t, string(s.YAML()), string(s.CommentedYAML(map[string]string{path: "x"})),
			"%s is not there", path)
	}
}

func TestAScenarioBuiltInGoIsWrittenWithoutSecrets(t *testing.T) {
	s := parse(t, smallest)
	s.Autoscaler.Config = map[string]string{"aadClientSecret": "hunter2"}
	s.Variants = []Variant{{Name: "v", Set: []Change{{Path: "autoscaler.config.tenantId", Value: "hunter2"}}}}
	assert.NotContains(t, string(s.YAML())+string(s.JSON()), "hunter2")
}

func TestAnyTextAndNumberSurvivesWriting(t *testing.T) {
	awkward := []string{
		"<script>", "a&b", "节点池", "a.b", "null", "~", "1.30", "010", "true", "off", "<<", "- a", "a: b", "a #b", "a,b", "[a]",
		" a ", "a\nb", "\ta", "\x1b[2J", "\u00a0", ",\u00a0", "\u2028", "\ufeff", "😀", "*a", "!a", `"'\`, "---", "?", "2001-01-01", "\u0085", "\uffff",
	}
	text := rapid.OneOf(rapid.SampledFrom(awkward), rapid.StringN(1, 20, -1))
	times := rapid.Map(rapid.Int64Range(0, int64(maxTime)), func(n int64) time.Duration { return time.Duration(n) })
	rapid.Check(t, func(t *rapid.T) {
		s := New()
		s.Name, s.About, s.Seed, s.Duration = text.Draw(t, "name"), text.Draw(t, "about"), rapid.Uint64().Draw(t, "seed"), time.Hour
		name := text.Draw(t, "pool")
		s.Pools = []Pool{NewPool(name)}
		s.Workloads = []Workload{{
			Name: text.Draw(t, "workload"), Pools: []string{name}, TerminationTime: times.Draw(t, "terminationTime"),
			CPU: MilliCPU(rapid.Int64Range(0, int64(maxCPU)).Draw(t, "cpu")), Memory: Bytes(rapid.Int64Range(0, int64(maxMemory)).Draw(t, "memory")),
		}}
		f := NewFault(DeleteInstances, Fail)
		f.Message, f.After = text.Draw(t, "message"), &Range{times.Draw(t, "after"), maxTime}
		f.Probability = Probability(rapid.Int32Range(0, int32(Always)).Draw(t, "probability"))
		s.Faults = []Fault{f}
		s.Expect = &Expect{Scores: map[Score]float64{VMHours: math.Abs(rapid.Float64Range(0, 1e12).Draw(t, "score"))}}
		s.Variants = []Variant{{Name: text.Draw(t, "variant"), Set: []Change{{"pools." + name + ".max", "7"}}}}
		requireRoundTrip(t, s)

		v, err := s.Variant(s.Variants[0].Name)
		require.NoError(t, err)
		require.Equal(t, 7, v.Pools[0].Max)
	})
}
