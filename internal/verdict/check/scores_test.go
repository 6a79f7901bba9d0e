package check_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/scenarios"
)

func TestScoresOfSizeDrift(t *testing.T) {
	h, verdict := judge(t, world(t, "size-drift", "kubernetes.wakeUps=merged"))
	// From the recording's samples: 5 pods wait 37 s, then 38 for 100 s, 33 for 10 s and 28 for 20 s.
	assert.Equal(t, check.Scores{
		VMsLost: check.VMsLost{Autoscaler: 33}, PodMinutesPending: (5*37 + 38*100 + 33*10 + 28*20) / 60.0, VMHours: 29.78,
		LongestWait: 37 + 100, Cost: 119.1, // 4 cores a VM
		MaxDrift: 87 - 48, AzureCalls: 39 + 4 + h.Reads.ListScaleSets + h.Reads.ListVMs,
	}, verdict.Scores)
	assert.Empty(t, verdict.UnfiredFaults)
}

func TestHarmByOthersShowsOnlyInTheScores(t *testing.T) {
	_, verdict := judge(t, world(t, frozenSpot, "autoscaler.release=1.36.1", "pools.a.min=8",
		"events=[{at: 2m, do: evict, count: 2}, {at: 10m, do: setCapacity, capacity: 4}, {at: 18m, do: restart}]"))
	assert.Empty(t, verdict.Violations)
	assert.Equal(t, check.VMsLost{Azure: 2, Outside: 5}, verdict.Scores.VMsLost)
	assert.Equal(t, 1, verdict.Scores.Restarts)
}

func TestASizeOfMinusOneIsDrift(t *testing.T) {
	_, verdict := judge(t, world(t, "1.31.5/drift-to-minus-one-fast-delete", "duration=31s"))
	assert.Equal(t, 5-(-1), verdict.Scores.MaxDrift)
}

func TestUnfiredFaultsAreNamed(t *testing.T) {
	_, verdict := judge(t, world(t, "size-drift", "autoscaler.release=1.31.5"))
	assert.Empty(t, verdict.Violations)
	assert.Equal(t, []string{"stuck"}, verdict.UnfiredFaults)
}

func TestSurprises(t *testing.T) {
	verdict := check.Verdict{
		Violations: []check.Violation{
			{Invariant: scenarios.NoUndrainedLoss}, {Invariant: scenarios.NoUndrainedLoss, Pool: 1},
		},
		Scores: check.Scores{VMHours: 29.78, Restarts: 2},
	}
	assert.Equal(t, []string{"no-undrained-loss broke, and was expected to hold"}, check.Surprises(nil, verdict))
	assert.Empty(t, check.Surprises(&scenarios.Expect{
		Violates: []scenarios.Invariant{scenarios.NoUndrainedLoss},
		Scores:   map[scenarios.Score]float64{scenarios.VMHours: 29.781, scenarios.Restarts: 2},
	}, verdict))
	assert.Equal(t, []string{
		"pods-get-nodes held, and was expected to break", "vmHours is 29.78, and was expected to be 29.79",
	},
		check.Surprises(&scenarios.Expect{
			Violates: []scenarios.Invariant{scenarios.PodsGetNodes, scenarios.NoUndrainedLoss},
			Scores:   map[scenarios.Score]float64{scenarios.VMHours: 29.79},
		}, verdict))
}

func BenchmarkJudge(b *testing.B) {
	bench := func(name string, s *scenarios.Scenario) {
		h, _ := judge(b, s)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				check.Judge(s, h)
			}
		})
	}
	bench("size-drift", world(b, "size-drift"))
	// Every pool drifts and has pods that wait too long, so that no short cut applies.
	for _, n := range []int{20, 200} {
		var pools, workloads []string
		for i := range n {
			pools = append(pools, fmt.Sprintf("{name: p%d, max: 120, vms: 86, failedVMs: 1}", i))
			workloads = append(workloads, fmt.Sprintf("{name: w%d, replicas: 91, cpu: 3, pools: [p%[1]d]}", i))
		}
		bench(fmt.Sprint(n, " pools"), world(b, "size-drift", "events=[]", "invariants.pods-get-nodes.within=1m",
			"pools=["+strings.Join(pools, ",")+"]", "workloads=["+strings.Join(workloads, ",")+"]"))
	}
}
