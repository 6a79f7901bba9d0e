package scenarios

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func repeated(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func TestRealUseIsWithinTheLimits(t *testing.T) {
	s := parse(t, "duration: 30d\npools:\n"+repeated(1000, "- {name: p%d, max: 1000, vms: 100}\n")+
		"workloads:\n"+repeated(1000, "- {name: w%d, replicas: 400, cpu: 900m, pools: [p%[1]d]}\n")+
		"events:\n"+repeated(1000, "- {at: %dm, do: scale, workload: w%[1]d, replicas: 800}\n"))
	assert.Len(t, s.Pools, 1000)
}

func TestPastALimit(t *testing.T) {
	for want, text := range map[string]string{
		"91d is past the limit of 90d":       "duration: 91d\npools: [{max: 1}]",
		"is past the limit: it is too large": "duration: 9999999999d\npools: [{max: 1}]",
		"1000001 is past the limit":          "duration: 1h\npools: [{max: 1, vms: 1000001}]",
		"can reach 1200000 VMs":              "duration: 1h\npools: [{name: a, max: 1, vms: 600000}, {name: b, max: 1, failedVMs: 600000}]",
		"can reach 2000000 VMs":              "duration: 1h\npools: [{name: a, max: 1000000}, {name: b, max: 1000000}]\nworkloads: [{replicas: 3000000}]",
		"can reach 1000001 VMs": smallest +
			"events: [{at: 1m, do: setCapacity, capacity: 1000000}]\nworkloads: [{replicas: 1}]",
		"can reach 6000000 pods":   smallest + "workloads: [{name: a, replicas: 3000000}, {name: b}]\nevents: [{at: 1m, do: scale, workload: b, replicas: 3000000}]",
		"memory of all their VMs":  "duration: 1h\npools: [{max: 1000000, memory: 64Ti}]",
		"memory of all their pods": smallest + "workloads: [{replicas: 1000000, memory: 64Ti}]",
		"add up to 101000000": smallest + "events:\n" +
			repeated(101, "- {at: %ds, do: setCapacity, capacity: 1000000}\n"),
		"for their product": "duration: 90d\npools:\n" + repeated(3000, "- {name: p%d, max: 1}\n"),
		"5001 items are past the limit": smallest + "faults:\n" +
			repeated(5001, "- {api: poll, effect: hang, from: %ds}\n"),
		"101 changes are past the limit": smallest + "variants:\n- name: v\n  set:\n" +
			repeated(101, "    p%d: 1\n"),
		"values in all": "duration: 1h\npools:\n" +
			repeated(1000, "- {name: p%d, max: 1}\n") + "variants:\n" + repeated(200, "- {name: v%d}\n"),
		"larger than the limit of 4 MiB":      smallest + strings.Repeat(" ", MaxFileSize),
		"values are past the limit of 300000": smallest + "x-: [" + strings.Repeat("1,", 1_000_000) + "]",
		"limit of 10000 values": smallest + "variants: [{name: v, set: {events: [" +
			strings.Repeat("1,", 10_000) + "]}}]",
		"nesting is past the limit": smallest + "x-: " + strings.Repeat("[", 40) + strings.Repeat("]", 40),
		"the nesting is past":       smallest + "x-: " + strings.Repeat("[", 100_000),
		"expands past the limit": smallest + "x-a: &a " + strings.Repeat("a", 1<<20) +
			"\nx-b: [" + strings.Repeat("*a,", 100) + "]",
		"stopped after 100 problems": smallest + repeated(10_000, "key%d: 1\n"),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Parse("", []byte(text))
		runtime.ReadMemStats(&after)
		assert.ErrorContains(t, err, want)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(100<<20), want)
	}
}

func TestValidateChecksWhatGoCodeBuilt(t *testing.T) {
	s := New()
	s.Duration = time.Hour
	s.Pools = []Pool{NewPool("a")}
	require.NoError(t, s.Validate())

	s.Azure.Client = "fast"
	s.Pools[0].Min = 1
	s.Faults = []Fault{{API: Poll, Effect: Hang, Probability: Always + 1, Pool: "b"}}
	s.Expect = &Expect{Violates: []Invariant{"pods-get-node"}, Scores: map[Score]float64{"restart": 1, VMHours: -1}}
	assert.EqualError(t, s.Validate(), `azure.client: "fast" is unknown; choose from sdk, instant
expect.violates[0]: "pods-get-node" is unknown; did you mean "pods-get-nodes"?
expect.scores.vmHours: no score is -1
expect.scores: "restart" is unknown; did you mean "restarts"?
pools.a.min: min 1 is above max 0
faults[0].pool: unknown pool "b"; choose from a
faults[0].probability: 1.000001 is not from 0 to 1`)
}

func BenchmarkValidate(b *testing.B) {
	for _, name := range []string{"size-drift", "up-and-down"} {
		b.Run(name, func(b *testing.B) {
			s, err := Builtin(name)
			require.NoError(b, err)
			b.ReportAllocs()
			for b.Loop() {
				if err := s.Validate(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
