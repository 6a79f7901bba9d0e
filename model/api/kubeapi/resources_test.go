package kubeapi

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFit(t *testing.T) {
	small := Resources{CPU: 100, Memory: 1 << 20, Pods: 1}
	node := Resources{CPU: 1000, Memory: 1 << 30, Pods: 30}
	huge := Resources{Memory: 1 << 61, Pods: 30}
	for name, c := range map[string]struct {
		request Resources
		host    Host
		n, want int32
	}{
		"all fit":            {small, Host{0, node}, 4, 4},
		"CPU binds":          {small, Host{0, node}, AnyNumber, 10},
		"memory binds":       {Resources{Memory: 1 << 29, Pods: 1}, Host{0, node}, 4, 2},
		"pod slots bind":     {Resources{Pods: 1}, Host{2, node}, AnyNumber, 30},
		"GPUs bind":          {Resources{Pods: 1, GPUs: 2}, Host{0, Resources{Pods: 30, GPUs: 5}}, 4, 2},
		"it has no GPU":      {Resources{Pods: 1, GPUs: 1}, Host{0, node}, 4, 0},
		"it is overfull":     {Resources{Pods: 1}, Host{0, Resources{CPU: -50, Pods: 30}}, 4, 0},
		"it is not selected": {small, Host{1, node}, 4, 0},
		"it overflows":       {Resources{Memory: 1 << 60, Pods: 1}, Host{0, huge}, 16, 2},
	} {
		w := Workload{Request: c.request, Pools: []int{0, 2}}
		assert.Equal(t, c.want, w.Fit(&c.host, c.n), name)
	}
}
