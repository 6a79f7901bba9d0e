package snapshot

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

func TestEquivalentWorkloadsHaveTheSameRequestAndPools(t *testing.T) {
	small, large := kubeapi.Resources{CPU: 100, Pods: 1}, kubeapi.Resources{CPU: 100, Memory: 1 << 30, Pods: 1}
	plain, bare := new(scenarios.Workload), &scenarios.Workload{Kind: scenarios.BarePod}
	rules, _ := NewPodRules(&kubeapi.Shapes{Workloads: []kubeapi.Workload{
		{Spec: plain, Request: small, Pools: []int{0, 1}},
		{Spec: plain, Request: large, Pools: []int{0, 1}},
		{Spec: plain, Request: small, Pools: []int{0, 2}},
		{Spec: plain, Request: small, Pools: []int{0, 1}},
		{Spec: plain, Request: large, Pools: []int{0, 1}},
		{Spec: plain, Request: small, Pools: []int{0, 1}, OnePerNode: true},
		{Spec: bare, Request: small, Pools: []int{0, 1}},
	}}, new(release.Settings), new(Clock))
	assert.Equal(t, []int32{0, 1, 2, 0, 1, 5, 6}, rules.equivalence)
}
