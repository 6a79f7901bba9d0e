package replay_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/agentpool"
	"github.com/azscalesim/azscalesim/model/autoscaler/clusterapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/vmss"
	"github.com/azscalesim/azscalesim/model/azure/sdk"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/kube/capi"
)

// atStart replays a world whose provider is built by the given function, which
// can try it out before the loop gets it.
func atStart(t *testing.T, world string, build func(*replay.World, cloudprovider.Env) cloudprovider.Provider) run {
	t.Helper()
	built := false
	h, err := replay.Run(parse(t, world), replay.Options{Controller: func(w *replay.World) replay.Controller {
		return w.StartModel(func(env cloudprovider.Env) (cloudprovider.Provider, error) {
			p := build(w, env)
			built = true
			return p, nil
		})
	}})
	require.NoError(t, err)
	require.True(t, built)
	return run{h}
}

func TestWhatAnAgentPoolRefuses(t *testing.T) {
	const world = `{duration: 5s, autoscaler: {provider: agentPool, release: 1.3.8}, azure: {client: instant}, pools: [{max: 3, vms: 2}],
		faults: [{api: getScaleSet, effect: reject, times: 1}]}`
	r := atStart(t, world, func(w *replay.World, env cloudprovider.Env) cloudprovider.Provider {
		p := agentpool.Start(env, sdk.New(env, w.Cloud, w.Scenario), "azure:///a")
		g := p.Group(0).(cloudprovider.Machines)
		_, err := g.TargetSize()
		assert.Error(t, err)
		assert.ErrorIs(t, g.IncreaseSize(2, history.Ref{}), cloudprovider.ErrMaxSize)
		_, err = g.Nodes()
		assert.NoError(t, err)
		assert.True(t, g.OwnsNode(g.ProviderID(1)))
		assert.False(t, g.OwnsNode(g.ProviderID(2)), "it has no such VM")
		assert.False(t, g.OwnsNode("x"+g.ProviderID(1)), "more than the case differs")
		return p
	})
	assert.Empty(t, r.Calls)
}

func TestWhatClusterAPIRefuses(t *testing.T) {
	const world = `{duration: 5s, autoscaler: {provider: clusterAPI, release: 1.19.1},
		pools: [{name: fixed, min: 2, max: 2, vms: 2}, {name: emptied, max: 3, vms: 1}, {name: overfull, max: 2, vms: 2}]}`
	r := atStart(t, world, func(w *replay.World, env cloudprovider.Env) cloudprovider.Provider {
		var deployments []kubeapi.MachineDeployment
		for pool := range env.Pools {
			deployments = append(deployments, capi.New(w.Engine, w.Cloud, w.Scenario, pool))
		}
		p := clusterapi.Start(env, deployments)

		size, _ := p.Group(0).TargetSize()
		instances, _ := p.Group(0).Nodes()
		assert.Zero(t, size+len(instances), "with min at max it is no group")

		assert.False(t, p.Group(1).Owns(1), "it has no such Machine")
		before := p.Group(1).Revision()
		deployments[1].SetReplicas(0, history.Ref{})
		assert.False(t, p.Group(1).Owns(0))
		assert.NotEqual(t, before, p.Group(1).Revision())

		deployments[2].SetReplicas(4, history.Ref{})
		assert.ErrorIs(t, p.Group(2).DeleteNodes(cloudprovider.Deletion{IDs: []int32{0}}), cloudprovider.ErrMaxSize)
		deployments[2].SetReplicas(1, history.Ref{})
		return p
	})
	assert.Equal(t, []int32{1}, r.Calls[len(r.Calls)-1].IDs,
		"the newest goes, as the refused delete left no annotation")
}

// flakyProvider fails the second TargetSize of each group.
type flakyProvider struct{ cloudprovider.Provider }

type failingSize struct {
	cloudprovider.Group
	nth int
}

func (g *failingSize) TargetSize() (int, error) {
	g.nth--
	if g.nth == 0 {
		return 0, errors.New("no size")
	}
	return g.Group.TargetSize()
}

func (p flakyProvider) Group(pool int) cloudprovider.Group {
	return &failingSize{Group: p.Provider.Group(pool), nth: 2}
}

func TestASizeThatFailsForTheClustersTotalsEndsTheIteration(t *testing.T) {
	const growsByFive = `duration: 1m, pools: [{max: 20, vms: 2}], workloads: [{replicas: 2, cpu: 3}],
		events: [{at: 3s, do: scale, replicas: 7}]`
	world := "{autoscaler: {release: 1.28.6}, azure: {client: instant}, " + growsByFive + "}"
	r := atStart(t, world, func(w *replay.World, env cloudprovider.Env) cloudprovider.Provider {
		p, err := vmss.Start(env, sdk.New(env, w.Cloud, w.Scenario))
		assert.NoError(t, err)
		return flakyProvider{p}
	})
	assert.Equal(t, []string{"20s put 7"}, story(r.History))
}
