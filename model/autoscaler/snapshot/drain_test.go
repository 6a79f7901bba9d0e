package snapshot

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
)

func TestEquivalentWorkloadsHaveTheSameRequestAndPools(t *testing.T) {
	small, large := kubeapi.Resources{CPU: 100, Pods: 1}, kubeapi.Resources{CPU: 100, Memory: 1 << 30, Pods: 1}
	assert.Equal(t, equivalence{0, 1, 2, 0, 1}, equivalenceOf([]kubeapi.Workload{
		{Request: small, Pools: []int{0, 1}},
		{Request: large, Pools: []int{0, 1}},
		{Request: small, Pools: []int{0, 2}},
		{Request: small, Pools: []int{0, 1}},
		{Request: large, Pools: []int{0, 1}},
	}))
}
