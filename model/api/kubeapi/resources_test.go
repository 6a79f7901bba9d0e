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
		free    Resources
		n, want int32
	}{
		"all fit":        {small, node, 4, 4},
		"CPU binds":      {small, node, AnyNumber, 10},
		"memory binds":   {Resources{Memory: 1 << 29, Pods: 1}, node, 4, 2},
		"pod slots bind": {Resources{Pods: 1}, node, AnyNumber, 30},
		"GPUs bind":      {Resources{Pods: 1, GPUs: 2}, Resources{Pods: 30, GPUs: 5}, 4, 2},
		"it has no GPU":  {Resources{Pods: 1, GPUs: 1}, node, 4, 0},
		"it is overfull": {Resources{Pods: 1}, Resources{CPU: -50, Pods: 30}, 4, 0},
		"it overflows":   {Resources{Memory: 1 << 60, Pods: 1}, huge, 16, 2},
	} {
		w := Workload{Request: c.request}
		assert.Equal(t, c.want, w.Fit(c.free, c.n), name)
	}
}
