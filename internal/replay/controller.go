package replay

import (
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler"
	"github.com/azscalesim/azscalesim/model/autoscaler/agentpool"
	"github.com/azscalesim/azscalesim/model/autoscaler/clusterapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/vmss"
	"github.com/azscalesim/azscalesim/model/azure"
	"github.com/azscalesim/azscalesim/model/azure/sdk"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/kube/capi"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// A Controller is the autoscaler of a world: our model of it, or real code. It acts
// through the world's Cloud and Cluster, in events or processes of the world's Engine.
type Controller interface {
	// Restart carries out a restart event.
	Restart(samePod bool, cause history.Ref)
	// SetBounds carries out a setBounds event, and records the bounds once they apply.
	SetBounds(pool int, bounds history.Bounds, cause history.Ref)
	// Finish is called as the run ends, while the history is still open.
	Finish()
}

// StartModel starts our model of the autoscaler's process and main loop, around a provider.
func (w *World) StartModel(provider cloudprovider.Start) Controller {
	return autoscaler.Start(autoscaler.Config{
		Engine: w.Engine, History: w.History, Scenario: w.Scenario, Settings: w.Settings, Shapes: w.Cluster.Shapes(),
		Provider: provider, PlainSnapshot: w.plainSnapshot,
		Connect: func(processes *sim.Group) kubeapi.Client {
			return w.Cluster.Connect(scenarios.AutoscalerClient, processes)
		},
	})
}

// kindOfPools returns what a provider's pools are in Azure.
func kindOfPools(provider scenarios.Provider) azure.Kind {
	switch provider {
	case scenarios.AgentPool:
		return azure.AgentPools
	case scenarios.ClusterAPI:
		return azure.SingleVMs
	default:
		return azure.ScaleSets
	}
}

// provider returns how to start the scenario's provider, and adds to the world
// what that needs.
func (w *World) provider() cloudprovider.Start {
	s := w.Scenario
	switch s.Autoscaler.Provider {
	case scenarios.AgentPool:
		return func(env cloudprovider.Env) (cloudprovider.Provider, error) {
			return agentpool.Start(env, sdk.New(env, w.Cloud, s), s.Kubernetes.ProviderIDs.Machine), nil
		}
	case scenarios.ClusterAPI:
		var deployments []kubeapi.MachineDeployment
		for pool := range s.Pools {
			d := capi.New(w.Engine, w.Cloud, s, pool)
			w.deployments, deployments = append(w.deployments, d), append(deployments, d)
		}
		return func(env cloudprovider.Env) (cloudprovider.Provider, error) {
			return clusterapi.Start(env, deployments), nil
		}
	default:
		return func(env cloudprovider.Env) (cloudprovider.Provider, error) {
			return vmss.Start(env, withRemarks(env, sdk.New(env, w.Cloud, s)))
		}
	}
}
