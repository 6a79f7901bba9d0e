package arm

import (
	"cmp"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/scenarios"
)

// A scaleSet is the part of Compute's VirtualMachineScaleSet that the model has.
type scaleSet struct {
	ID       string            `json:"id"`
	Name     string            `json:"name"`
	Type     string            `json:"type"`
	Location string            `json:"location"`
	ETag     string            `json:"etag"`
	Tags     map[string]string `json:"tags"`
	Zones    []string          `json:"zones,omitempty"`
	SKU      struct {
		Name     string `json:"name"`
		Tier     string `json:"tier"`
		Capacity int    `json:"capacity"`
	} `json:"sku"`
	Properties struct {
		ProvisioningState string `json:"provisioningState"`
		OrchestrationMode string `json:"orchestrationMode"`
		ScaleInPolicy     struct {
			Rules []scenarios.ScaleInPolicy `json:"rules"`
		} `json:"scaleInPolicy"`
		Profile struct {
			Priority       string                   `json:"priority"`
			EvictionPolicy scenarios.EvictionPolicy `json:"evictionPolicy,omitempty"`
		} `json:"virtualMachineProfile"`
	} `json:"properties"`
}

func newScaleSet(pool *scenarios.Pool, state azureapi.ScaleSet) scaleSet {
	set := scaleSet{
		ID: azureapi.ScaleSetID(pool.Name), Name: pool.Name, Type: "Microsoft.Compute/virtualMachineScaleSets",
		Location: azureapi.Location, ETag: fmt.Sprintf(`"%d"`, state.ETag),
		Tags: tagsOf(pool),
	}
	for _, zone := range pool.Zones {
		set.Zones = append(set.Zones, strconv.Itoa(zone))
	}
	set.SKU.Name, set.SKU.Tier, set.SKU.Capacity = cmp.Or(pool.VMSize, sizeFor(pool.CPU)), "Standard", state.Capacity
	p := &set.Properties
	p.ProvisioningState, p.OrchestrationMode = provisioningStates[state.Provisioning], "Uniform"
	p.ScaleInPolicy.Rules = []scenarios.ScaleInPolicy{pool.ScaleInPolicy}
	if p.Profile.Priority = "Regular"; pool.Spot {
		p.Profile.Priority, p.Profile.EvictionPolicy = "Spot", pool.EvictionPolicy
	}
	return set
}

// tagsOf returns the pool's own tags, over those that give a real autoscaler the template that our model guesses.
func tagsOf(pool *scenarios.Pool) map[string]string {
	tags := map[string]string{
		// These let --node-group-auto-discovery=label:cluster-autoscaler-enabled=true find it.
		"cluster-autoscaler-enabled": "true", "min": strconv.Itoa(pool.Min), "max": strconv.Itoa(pool.Max),

		scenarios.LabelTag("agentpool"): pool.Name, scenarios.LabelTag("kubernetes.azure.com/agentpool"): pool.Name,
	}
	if pool.VMSize == "" {
		tags[scenarios.ResourceTag("cpu")] = fmt.Sprintf("%dm", pool.CPU)
		tags[scenarios.ResourceTag("memory")] = fmt.Sprintf("%d", pool.Memory)
		tags[scenarios.ResourceTag("nvidia.com/gpu")] = strconv.Itoa(pool.GPUs)
	}
	maps.Copy(tags, pool.Tags)
	return tags
}

// sizeFor returns the nearest size that every release has in its built-in table.
func sizeFor(cpu scenarios.MilliCPU) string {
	cores := 2
	for cores < 64 && scenarios.MilliCPU(cores)*1000 < cpu {
		cores *= 2
	}
	return fmt.Sprintf("Standard_D%ds_v3", cores)
}

// An instance is the part of Compute's VirtualMachineScaleSetVM that the model has.
type instance struct {
	ID         string   `json:"id"`
	Name       string   `json:"name"`
	InstanceID string   `json:"instanceId"`
	Zones      []string `json:"zones,omitempty"`
	Properties struct {
		ProvisioningState string        `json:"provisioningState,omitempty"`
		InstanceView      *instanceView `json:"instanceView,omitempty"`
	} `json:"properties"`
}

type instanceView struct {
	Statuses []instanceStatus `json:"statuses"`
}

type instanceStatus struct {
	Code string `json:"code"`
}

// The states of Microsoft Learn's "States and billing status of Azure Virtual Machines".
var (
	provisioningStates = map[azureapi.Provisioning]string{
		azureapi.Creating: "Creating", azureapi.Updating: "Updating", azureapi.Succeeded: "Succeeded",
		azureapi.Failed: "Failed", azureapi.Deleting: "Deleting", azureapi.Migrating: "Migrating",
	}
	powerStates = map[azureapi.Power]string{
		azureapi.Starting: "starting", azureapi.Running: "running", azureapi.Stopping: "stopping",
		azureapi.Stopped: "stopped", azureapi.Deallocating: "deallocating", azureapi.Deallocated: "deallocated",
	}
)

func newInstance(scaleSet string, vm azureapi.VM, withView bool) instance {
	id, state := strconv.Itoa(int(vm.ID)), provisioningStates[vm.Provisioning]
	in := instance{ID: azureapi.InstanceID(scaleSet, vm.ID), Name: scaleSet + "_" + id, InstanceID: id}
	in.Properties.ProvisioningState = state
	if vm.Zone != 0 {
		in.Zones = []string{strconv.Itoa(int(vm.Zone))}
	}
	if withView {
		statuses := []instanceStatus{{"ProvisioningState/" + strings.ToLower(state)}}
		if power, ok := powerStates[vm.Power]; ok {
			statuses = append(statuses, instanceStatus{"PowerState/" + power})
		}
		in.Properties.InstanceView = &instanceView{statuses}
	}
	return in
}
