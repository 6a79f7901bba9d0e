package snapshot

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// That the answers are right is tested in package replay, against Plain. These tests
// show that the work is spared.

// newCluster returns a snapshot of one pool, whose node i was created at second i.
func newCluster(nodes int32) (*Incremental, []kubeapi.NodePool) {
	pools := make([]kubeapi.NodePool, 1)
	for id := range nodes {
		created := time.Duration(id) * time.Second
		pools[0].Nodes = append(pools[0].Nodes, kubeapi.Node{ID: id, Ready: true, Created: created})
		pools[0].Revisions.Change(id)
	}
	node := kubeapi.NodeSpec{Allocatable: kubeapi.Resources{CPU: 1000, Pods: 30}}
	shapes, clock := &kubeapi.Shapes{Pools: []kubeapi.Pool{{NodeSpec: node, Zones: kubeapi.Only(kubeapi.NoZone)}}}, new(Clock)
	shapes.Workloads = []kubeapi.Workload{{
		Spec: new(scenarios.Workload), Request: kubeapi.Resources{CPU: 100, Pods: 1}, Pools: []int{0}, Zones: kubeapi.AnyZone,
	}}
	rules, _ := NewPodRules(shapes, new(release.Settings), clock)
	return NewIncremental(Config{Shapes: shapes, Rules: rules, Clock: clock, Groups: make([]NodeGroup, 1)}), pools
}

func TestARuleIsAppliedAgainOnlyWhereSomethingChanged(t *testing.T) {
	s, pools := newCluster(100)
	calls := 0
	index := s.NewIndex(func(n *Node) Class {
		calls++
		if s.Clock.After(n.Created + time.Minute) {
			return 1
		}
		return 0
	})
	expect := func(now time.Duration, old int32, applied int, why string) {
		calls = 0
		s.Clock.Set(now)
		s.Update(kubeapi.View{Pools: pools}, nil)
		assert.Equal(t, old, index.Update(0)[1], why)
		assert.Equal(t, applied, calls, why)
	}
	expect(0, 0, 100, "at first")
	expect(time.Minute, 0, 0, "until the first deadline")
	assert.Equal(t, time.Minute+1, s.SettledUntil())
	expect(65*time.Second, 5, 32, "the deadlines of one block have passed")
	expect(time.Hour, 100, 100, "all have")
	assert.Equal(t, sim.Never, s.SettledUntil())
	s.Remember(s.Node(0, 40), Memory{Unneeded: true})
	expect(time.Hour, 100, 1, "one node's memory has changed")
	pools[0].Revisions.Change(99)
	expect(time.Hour, 100, 4, "the last block has changed")
}

func TestAStepRunsUntilItChangesNothing(t *testing.T) {
	s, pools := newCluster(1)
	runs := 0
	step := s.NewStep(func(int64) {
		runs++
		s.Remember(s.Node(0, 0), Memory{Unneeded: true})
	})
	for range 5 {
		s.Update(kubeapi.View{Pools: pools}, nil)
		step(0)
	}
	assert.Equal(t, 2, runs)
	step(1)
	assert.Equal(t, 3, runs, "and again for another argument")
}

func TestAStepRunsAgainOnlyIfOtherPodsAreScheduled(t *testing.T) {
	s, pools := newCluster(2)
	var ranWith []int64
	step := s.NewStep(func(int64) { ranWith = append(ranWith, s.Node(0, 1).Scheduled.Pods) })
	for _, count := range []int32{3, 3, 4, 4, 0, 0} {
		s.Update(kubeapi.View{Pools: pools}, nil)
		s.SchedulePods(kubeapi.Pods{Count: count})
		step(0)
	}
	assert.Equal(t, []int64{3, 4, 0}, ranWith)
}

func TestABrokenInvariantPanicsWithTheState(t *testing.T) {
	s, pools := newCluster(3)
	s.Update(kubeapi.View{Pools: pools}, nil)
	s.CheckInvariants()
	s.pools[0].nodes = s.pools[0].nodes[1:]
	defer func() { assert.Contains(t, recover(), "the nodes of pool 0 are not those of its blocks: {index:0") }()
	s.CheckInvariants()
}
