package replay

import (
	"github.com/azscalesim/azscalesim/internal/azclient"
	"github.com/azscalesim/azscalesim/internal/capi"
	"github.com/azscalesim/azscalesim/internal/nodegroup"
	"github.com/azscalesim/azscalesim/model/autoscaler/agentpool"
	"github.com/azscalesim/azscalesim/model/autoscaler/clusterapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/vmss"
	"github.com/azscalesim/azscalesim/scenarios"
)

// provider returns how to start the scenario's provider, and adds to the world
// what that needs.
func (w *World) provider() nodegroup.Start {
	s := w.Scenario
	switch s.Autoscaler.Provider {
	case scenarios.AgentPool:
		return func(env nodegroup.Env) (nodegroup.Provider, error) {
			return agentpool.Start(env, azclient.New(env, w.Cloud, s), s.Kubernetes.ProviderIDs.Machine), nil
		}
	case scenarios.ClusterAPI:
		for pool := range s.Pools {
			w.deployments = append(w.deployments, capi.New(w.Engine, w.Cloud, s, pool))
		}
		return func(env nodegroup.Env) (nodegroup.Provider, error) {
			return clusterapi.Start(env, w.deployments), nil
		}
	default:
		return func(env nodegroup.Env) (nodegroup.Provider, error) {
			return vmss.Start(env, withRemarks(env, azclient.New(env, w.Cloud, s)))
		}
	}
}
