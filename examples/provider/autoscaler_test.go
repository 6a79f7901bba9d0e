package provider

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/simtest"
)

const (
	scanInterval = 10 * time.Second
	unneededTime = 10 * time.Minute
)

// An autoscaler is the least that goes around the provider, for a cluster with one pool and one pod
// to a node. It buys a node for each pending pod, and deletes those that stay empty or never register.
// It lists where a real one has informers, so that the example needs no client-go.
type autoscaler struct {
	simtest.Process
	provider  *provider
	pool      string
	idleSince map[string]time.Time // by provider ID
}

// runAutoscaler is its main function.
func runAutoscaler(mended bool) func(context.Context, simtest.Process) error {
	return func(ctx context.Context, p simtest.Process) error {
		provider, err := start(p.Env, mended)
		if err != nil {
			return err
		}
		a := &autoscaler{p, provider, strings.Split(p.NodeGroups[0], ":")[2], map[string]time.Time{}}
		p.Started(provider.CurSize, nil)
		for {
			time.Sleep(scanInterval)
			// After an error the next iteration tries again.
			if err := p.Iterate(func() { _ = a.runOnce(ctx) }); err != nil {
				return err
			}
		}
	}
}

// An object has the fields that matter here, of a node or a pod.
type object struct {
	Metadata struct{ Name string }
	Spec     struct{ ProviderID, NodeName string }
}

func (a *autoscaler) runOnce(ctx context.Context) error {
	var nodes, pods struct{ Items []object }
	if err := a.request(ctx, http.MethodGet, "nodes", "", &nodes); err != nil {
		return err
	}
	if err := a.request(ctx, http.MethodGet, "pods", "", &pods); err != nil {
		return err
	}
	if err := a.provider.Refresh(); err != nil {
		return err
	}
	size, err := a.provider.TargetSize(a.pool)
	if err != nil {
		return err
	}
	podsOn, nodeOf := map[string]int{}, map[string]string{}
	for _, pod := range pods.Items {
		podsOn[pod.Spec.NodeName]++
	}
	for _, node := range nodes.Items {
		nodeOf[node.Spec.ProviderID] = node.Metadata.Name
	}
	upcoming := max(0, size-len(nodes.Items))
	if missing := podsOn[""] - upcoming; missing > 0 {
		return a.provider.IncreaseSize(a.pool, missing)
	}

	instances, err := a.provider.Nodes(a.pool)
	if err != nil {
		return err
	}
	for vm := range instances {
		node, since := nodeOf[vm.ProviderID], a.idleSince[vm.ProviderID]
		switch {
		case vm.State == simtest.InstanceDeleting:
		case node != "" && podsOn[node] > 0:
			delete(a.idleSince, vm.ProviderID)
		case vm.Failed || !since.IsZero() && time.Since(since) >= unneededTime:
			return a.remove(ctx, vm.ProviderID, node)
		case since.IsZero():
			a.idleSince[vm.ProviderID] = time.Now()
		}
	}
	return nil
}

// remove closes the node to pods, if there is one, and deletes its VM.
func (a *autoscaler) remove(ctx context.Context, providerID, node string) error {
	if size, _ := a.provider.TargetSize(a.pool); size <= a.provider.groups[a.pool].min {
		return nil
	}
	const taint = `{"spec": {"taints": [{"key": "ToBeDeletedByClusterAutoscaler", "effect": "NoSchedule"}]}}`
	if node != "" {
		if err := a.request(ctx, http.MethodPatch, "nodes/"+node, taint, new(object)); err != nil {
			return err
		}
	}
	return a.provider.DeleteNodes(a.pool, simtest.Deletion{ProviderIDs: []string{providerID}})
}

func (a *autoscaler) request(ctx context.Context, method, path, patch string, into any) error {
	req, err := http.NewRequestWithContext(ctx, method, a.KubernetesURL+"/api/v1/"+path, strings.NewReader(patch))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/merge-patch+json")
	resp, err := a.Kubernetes.RoundTrip(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("%s %s: %s", method, path, resp.Status)
	}
	return json.NewDecoder(resp.Body).Decode(into)
}
