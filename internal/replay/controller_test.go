package replay_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// growsOnRestart is a controller that has nothing of our model in it.
type growsOnRestart struct {
	world    *replay.World
	finished bool
}

func (*growsOnRestart) SetBounds(int, history.Bounds, history.Ref) {}

func (c *growsOnRestart) Restart(bool, history.Ref) {
	wanted, _ := c.world.Cluster.Connect(scenarios.AutoscalerClient, c.world.Engine.NewGroup()).Replicas(0)
	c.world.Cloud.SetCapacity(0, wanted, 0, history.Ref{})
}

func (c *growsOnRestart) Finish() { c.finished = true }

func TestAnotherControllerTakesTheModelsPlace(t *testing.T) {
	c := &growsOnRestart{}
	s := parse(t, "{duration: 9m, pools: [{max: 9}], workloads: [{replicas: 3, cpu: 3}], events: [{at: 5m, do: restart}]}")
	h, err := replay.Run(s, replay.Options{Controller: func(w *replay.World) replay.Controller {
		c.world = w
		return c
	}})
	require.NoError(t, err)
	r := run{h}
	assert.EqualValues(t, 3, r.state("6m59s").PendingPods)
	assert.EqualValues(t, 0, r.state("7m").PendingPods)
	assert.Zero(t, r.Reads)
	assert.True(t, c.finished)
}
