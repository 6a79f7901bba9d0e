package replay

import (
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/autoscaler/agentpool"
	"github.com/azscalesim/azscalesim/model/autoscaler/clusterapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/vmss"
	"github.com/azscalesim/azscalesim/model/azure/sdk"
	"github.com/azscalesim/azscalesim/model/kube/capi"
	"github.com/azscalesim/azscalesim/scenarios"
)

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
		for pool := range s.Pools {
			w.deployments = append(w.deployments, capi.New(w.Engine, w.Cloud, s, pool))
		}
		return func(env cloudprovider.Env) (cloudprovider.Provider, error) {
			return clusterapi.Start(env, w.deployments), nil
		}
	default:
		return func(env cloudprovider.Env) (cloudprovider.Provider, error) {
			return vmss.Start(env, withRemarks(env, sdk.New(env, w.Cloud, s)))
		}
	}
}
