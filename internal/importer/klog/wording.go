// Package klog reads and writes the cluster-autoscaler's log. One table of
// upstream's wordings serves both ways.
//
// Of a log it keeps only numbers, the names of pools, workloads, taints and flags, and
// error codes of a known form. The text of an error, and the rest of a resource ID, are dropped
// where they are read.
package klog

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
)

// use is what the reader and the writer make of a wording.
type use uint8

const (
	both     use = iota
	readOnly     // another wording of its topic is written
	echo         // it is written with its topic, but read only as a sign of the release
	sign         // it is only a sign of the release
	fact         // it tells of a pool, a workload or a setting, and not of a moment
)

// A wording is one of upstream's messages. In its format, a $word stands for a
// value, and the reader needs nothing after a ¦.
type wording struct {
	topic    history.Topic
	use      use
	severity byte
	file     string
	in       string // the releases that have it, from a reading of each tag
	format   string
}

// The two generations of the provider's code, and the clients under the second.
const (
	early    = "-1.28.6 1.29.0-1.29.4 1.30.0-1.30.2"
	late     = "1.28.7 1.29.5 1.30.3-"
	autorest = "1.28.7 1.29.5 1.30.3-1.34"
	azcore   = "1.35.0-"
)

const (
	scaleSet  = "azure_scale_set.go"
	manager   = "azure_manager.go"
	mainLoop  = "static_autoscaler.go"
	trigger   = "trigger.go"
	planner   = "orchestrator.go"
	prefilter = "pre_filtering_processor.go"
	batcher   = "delete_in_batch.go"
	template  = "azure_template.go"
	builder   = "autoscaler_builder.go"
	// fork stands for the file of a line that only AKS's fork has.
	fork      = "aks.go"
	vmssCalls = "virtualMachineScaleSetsClient."
)

// The line of a drain that a disruption budget stops.
const (
	refusal     = "within allowed timeout (last error: Cannot evict pod as it would violate the pod's disruption budget"
	failedDrain = `Scale-down: couldn't delete node "$node" with drain, prepareNodeForDeletion failed, status error: ` +
		"Failed to drain node /$node, due to following errors: [failed to evict pod $pod " + refusal + ".)]"
)

// wordings is in the order in which the lines of one topic are written.
var wordings = []wording{
	{history.Iteration, both, 'I', mainLoop, "", "Starting main loop"},
	{history.Iteration, readOnly, 'I', trigger, "1.30.0-", "Autoscaler loop triggered by a $any timer"},
	{history.Iteration, readOnly, 'I', trigger, "1.30.0-1.31", "Autoscaler loop triggered immediately after a productive"},
	{history.Iteration, readOnly, 'I', trigger, "1.32.0-", "Autoscaler loop triggered immediately after a scale"},
	{history.Iteration, readOnly, 'I', mainLoop, "1.36.0-", "Found $any pods in the cluster: $any scheduled, $any with nominated node, $count unschedulable"},
	{history.Iteration, readOnly, 'I', mainLoop, "1.35", "Found $any pods in the cluster: $any scheduled, $count unschedulable, $any ignored by allowed schedulers"},
	{history.Iteration, readOnly, 'I', mainLoop, "1.33.0-", "Found $any pods in the cluster: $any scheduled, $count unschedulable"},
	{history.Failing, both, 'E', mainLoop, "", "Failed to refresh cloud provider config¦: simulated"},
	{history.Failing, readOnly, 'E', mainLoop, "", "Failed to update cluster state"},
	{history.Unhealthy, both, 'W', mainLoop, "", "Cluster is not ready for autoscaling"},
	{history.Woken, both, 'I', trigger, "1.30.0-", "Autoscaler loop triggered by unschedulable pod¦ appearing"},
	{history.Unregistered, both, 'I', mainLoop, "", "$count unregistered nodes present"},
	{history.DeletingFailed, both, 'I', mainLoop, "", "Deleting $count from $pool node group because¦ of create errors"},
	{history.NoTopic, sign, 'I', mainLoop, "-1.30", "Some nodes that failed to create were removed, skipping"},
	{history.NoTopic, sign, 'I', mainLoop, "1.31.0-", "Some nodes that failed to create were removed, recalculating"},
	{history.DeletingAbsent, both, 'I', mainLoop, "1.28.0-", "Removing $count unregistered nodes for node group $pool"},
	{history.DeletingAbsent, both, 'I', mainLoop, "-1.27", "Removing unregistered node $uris"},
	{history.PodsAwaitNodes, both, 'I', "filter_out_schedulable.go", "", "Schedulable pods present"},
	{history.PodsAwaitNodes, readOnly, 'I', "filter_out_schedulable.go", "", "$some pods marked as unschedulable can be scheduled"},
	{history.NoPods, both, 'I', mainLoop, "", "No unschedulable pods"},
	{history.PodsTooNew, both, 'I', mainLoop, "", "Unschedulable pods are very new¦, waiting one iteration for more"},
	{history.PodsNeedNodes, both, 'I', "klogx.go", "", "Pod $pod is unschedulable"},
	{history.PodsNeedNodes, both, 'I', "klogx.go", "", "$count other pods are also unschedulable"},
	{history.PodMisfits, fact, 'I', planner, "", "Pod $pod can't be scheduled on $pool, $misfit"},
	{history.AtMax, readOnly, 'I', planner, "", "Skipping node group $pool - max size reached"},
	{history.NoOption, both, 'I', planner, "", "No expansion options"},
	{history.NoTopic, sign, 'W', planner, "1.29.0-", "Node group $any is not ready for scaleup - backoff with status"},
	{history.Growing, both, 'I', planner, "", "Final scale-up plan: [{$pool $from->$size (max: $max)¦}]"},
	{history.Growing, both, 'I', "executor.go", "", "Scale-up: setting group $pool size to $size"},
	{history.GrowingToMin, both, 'I', planner, "", "ScaleUpToNodeGroupMinSize: final scale-up plan: [{$pool $from->$size (max: $max)¦}]"},
	{history.BackingOff, both, 'W', "clusterstate.go", "", "Disabling scale-up for node group $pool until $until¦; errorClass=Other; errorCode=cloudProviderError"},
	{history.Unneeded, readOnly, 'I', "cluster.go", "-1.32", "node $node may be removed"},
	{history.Unneeded, readOnly, 'I', "cluster.go", "1.33.0-", "Node $node may be removed"},
	{history.Unneeded, both, 'I', "nodes.go", "", "$node was unneeded for $for"},
	{history.Unneeded, readOnly, 'I', "nodes.go", "", "$node is unneeded since $any duration $for"},
	{history.NoTopic, sign, 'I', "cluster.go", "1.29.0-", "Simulating node $any removal"},
	{history.NoTopic, sign, 'I', "cluster.go", "-1.28", "$node for removal"},
	{history.RemovingNode, both, 'I', "actuator.go", "", `Scale-down: removing empty node "$node"`},
	{history.RemovingNode, both, 'I', "actuator.go", "", "Scale-down: removing node $node,¦ utilization: simulated"},
	{history.RemovingNode, readOnly, 'I', "taints.go", "", "Successfully added ToBeDeleted$any on node $node"},
	{history.Undrainable, both, 'I', "cluster.go", "-1.32", "node $node cannot be removed: $blocker"},
	{history.Undrainable, both, 'I', "cluster.go", "1.33.0-", "Node $node cannot be removed: $blocker"},
	{history.Undrainable, readOnly, 'I', "cluster.go", "", "$any evaluation: node $node cannot be removed: $blocker"},
	{history.DrainFailed, readOnly, 'E', batcher, "", "Scale-down: couldn't delete node $node with drain, $any evict pod $pod " + refusal},
	{history.DrainFailed, echo, 'E', batcher, "-1.32", failedDrain},
	{history.DrainFailed, echo, 'W', batcher, "1.33.0-", failedDrain},
	{history.AtMin, both, 'I', prefilter, "", "Skipping $node - node group min size reached (current: $size, min: $count¦)"},
	{history.AtMin, readOnly, 'I', prefilter, "", "Skipping $node - node group min size reached"},
	{history.Bounded, readOnly, 'I', planner, "",
		"ScaleUpToNodeGroupMinSize: NodeGroup $pool, TargetSize $size, MinSize $count, MaxSize $max"},
	{history.Bounded, fact, 'I', mainLoop, "", "Creating new static autoscaler with opts: $options"},
	{history.Bounded, fact, 'I', builder, "", "Updating autoscaling options to: $options"},
	{history.NoTopic, fact, 'I', template, "", "Setting node $pool-asg-$any labels to: $labels"},
	{history.NoTopic, fact, 'I', template, "", "Setting node $pool-asg-$any taints to: $taints"},
	{history.NoTopic, fact, 'I', "azure_cache.go", "", "Registering Node Group $pool"},

	{history.Parked, fact, 'I', fork, "", "Found: $count instances in deallocated state, returning target size: $size for scaleSet $pool"},
	{history.StartAccepted, both, 'I', fork, "", "Calling " + vmssCalls + "WaitForStartInstancesResult($ids) for $pool"},
	{history.StartRefused, both, 'E', fork, "", vmssCalls + "StartInstancesAsync for instances $ids for $pool failed: $err"},
	{history.StartDone, both, 'I', fork, "", "WaitForStartInstancesResult($ids) for $pool success"},
	{history.StartFailed, both, 'E', fork, "", "WaitForStartInstancesResult($ids) for $pool failed with error: $err"},
	{history.Deleting, both, 'I', fork, "", "Deallocating vmss instances [$uris¦]"},
	{history.DeleteAccepted, both, 'I', fork, "", "Calling " + vmssCalls + "WaitForDeallocateInstancesResult($ids) for $pool"},
	{history.DeleteRefused, both, 'E', fork, "", vmssCalls + "DeallocateInstancesAsync for instances $ids for $pool failed: $err"},
	{history.DeleteDone, both, 'I', fork, "", "WaitForDeallocateInstancesResult($ids) for $pool success"},
	{history.DeleteFailed, both, 'E', fork, "", "WaitForDeallocateInstancesResult($ids) for $pool failed with error: $err"},
	{history.NoTopic, fact, 'I', fork, "", "Attempting to start:"},
	{history.NoTopic, fact, 'I', fork, "", "newNodes: $any, currentTarget: $any, deallocated:"},

	{history.Starting, both, 'I', manager, "", `Starting azure manager¦ with subscription ID "sim"`},
	{history.Starting, echo, 'W', manager, "1.28.7 1.29.5 1.30.3-1.30 1.31.1-", "No VM SKU info loaded, using only static SKU list"},
	{history.Refreshing, both, 'I', "node_instances_cache.go", "", "Start refreshing cloud provider node¦ instances cache"},
	{history.SizeKept, both, 'I', scaleSet, "", "VMSS: $pool, returning in-memory size: $size"},
	{history.SizeRenewed, both, 'I', scaleSet, "", "VMSS: $pool, in-memory size: $from, new size: $size"},
	{history.Reloaded, both, 'I', manager, "", "Refreshed Azure VM and VMSS list, next refresh after $until"},
	{history.Reloaded, readOnly, 'I', manager, "", "Refreshed ASG list, next refresh after $until"},
	{history.SetMissing, both, 'E', scaleSet, "", "failed to get information for VMSS: $pool, error: could not find vmss¦: $pool"},
	{history.SetMissing, readOnly, 'E', scaleSet, "", "Failed to get current size for vmss $pool: could not find vmss"},
	{history.SetMissing, readOnly, 'E', manager, "", "Failed to regenerate Azure cache: could not find vmss: $pool"},
	{history.GetFailed, both, 'E', scaleSet, "", "failed to get information for VMSS: $pool, error: $err"},
	{history.ReloadFailed, both, 'E', manager, "", "Failed to regenerate Azure cache: $err"},
	{history.VMListFailed, both, 'E', scaleSet, "-1.34", "VirtualMachineScaleSetVMsClient.List failed for $pool: $err"},
	{history.VMListFailed, both, 'E', scaleSet, azcore, "virtualMachineScaleSetVMsClient.ListVMInstanceView failed for $pool: $err"},
	{history.VMFailed, both, 'I', "azure_scale_set_instance_cache.go", "1.30.4-1.30 1.31.2-",
		"VM $uri reports failed provisioning state with power state: $power, eligible for fast delete: $fast"},
	{history.VMFailed, readOnly, 'I', scaleSet, "1.28.0-", "VM $uri reports failed provisioning state with non-running"},
	{history.NoTopic, sign, 'I', scaleSet, late, "updateInstanceCache: resetting instance Cache"},
	{history.NoTopic, sign, 'I', scaleSet, late, "Remaining unsatisfied count is"},

	{history.PutAccepted, echo, 'I', scaleSet, "-1.33.4 1.34.0-1.34.3", "Waiting for " + vmssCalls + "CreateOrUpdateAsync($pool)"},
	{history.PutAccepted, echo, 'I', scaleSet, "1.33.5-1.33 1.34.4-1.34", "Calling " + vmssCalls + "CreateOrUpdateAsync($pool)"},
	{history.PutAccepted, echo, 'I', scaleSet, azcore, "Calling " + vmssCalls + "BeginCreateOrUpdate($pool)"},
	{history.PutAccepted, both, 'I', scaleSet, "-1.34", "Calling " + vmssCalls + "WaitForCreateOrUpdateResult($pool)"},
	{history.PutAccepted, both, 'I', scaleSet, azcore, "Calling PollUntilDone for CreateOrUpdate($pool)"},
	{history.PutRefused, both, 'E', scaleSet, "-1.34", vmssCalls + `CreateOrUpdate for scale set "$pool" failed: $err`},
	{history.PutRefused, both, 'E', scaleSet, azcore, vmssCalls + `BeginCreateOrUpdate for scale set "$pool" failed: $err`},
	{history.PutDone, both, 'I', scaleSet, early, vmssCalls + "WaitForCreateOrUpdateResult($pool) success"},
	{history.PutDone, both, 'I', scaleSet, autorest, "waitForCreateOrUpdateInstances($pool) success"},
	{history.PutDone, both, 'I', scaleSet, azcore, "PollUntilDone for CreateOrUpdate($pool) success"},
	{history.PutFailed, echo, 'E', scaleSet, early, vmssCalls + `WaitForCreateOrUpdateResult - updateVMSSCapacity for scale set "$pool" failed: $err`},
	{history.PutFailed, echo, 'E', scaleSet, autorest, "waitForCreateOrUpdateInstances($pool) failed, err: $err"},
	{history.PutFailed, both, 'E', scaleSet, "", "Failed to update the capacity for vmss $pool with error $err¦, invalidate the cache so as to get the real size from API"},

	{history.Deleting, both, 'I', scaleSet, "", "Deleting vmss instances [$uris¦]"},
	{history.NoTopic, sign, 'I', scaleSet, "1.30.0-1.30.2", "Calling " + vmssCalls + "DeleteInstancesAsync($any), force delete"},
	{history.DeleteSent, both, 'I', scaleSet, "-1.28.6 1.29.0-1.29.4", "Calling " + vmssCalls + "DeleteInstancesAsync($ids)"},
	{history.DeleteAccepted, both, 'I', scaleSet, "-1.34", "Calling " + vmssCalls + "WaitForDeleteInstancesResult($ids) for $pool"},
	{history.DeleteAccepted, both, 'I', scaleSet, azcore, "Calling PollUntilDone for DeleteInstances($ids) for $pool"},
	{history.DeleteRefused, both, 'E', scaleSet, late, vmssCalls + "DeleteInstancesAsync for instances $ids for $pool failed: $err"},
	{history.DeleteRefused, both, 'E', scaleSet, early, vmssCalls + "DeleteInstancesAsync for instances $ids failed: $err"},
	{history.DeleteDone, both, 'I', scaleSet, early, vmssCalls + "WaitForDeleteInstancesResult($ids) for $pool success"},
	{history.DeleteDone, both, 'I', scaleSet, autorest, ".WaitForDeleteInstancesResult($ids) for $pool success"},
	{history.DeleteDone, both, 'I', scaleSet, azcore, "PollUntilDone for DeleteInstances($ids) for $pool success"},
	{history.DeleteFailed, both, 'E', scaleSet, early, vmssCalls + "WaitForDeleteInstancesResult - DeleteInstances for instances $ids for $pool failed with error: $err"},
	{history.DeleteFailed, both, 'E', scaleSet, autorest, "WaitForDeleteInstancesResult($ids) for $pool failed with error: $err"},
	{history.DeleteFailed, both, 'E', scaleSet, azcore, "PollUntilDone for DeleteInstances($ids) for $pool failed with error: $err"},
}

// farewells are the last lines of a process. A liveness probe ends it by a signal, as a rollout does.
var farewells = []struct {
	exit         history.ExitReason
	severity     byte
	file, format string
}{
	{history.Restarted, 'I', "main.go", "Received signal, attempting cleanup"},
	{history.PoolEdited, 'I', fork, "NodeGroups config has changed"},
	{history.LostLease, 'F', "main.go", "lost master"},
	{history.ProviderFailed, 'F', "azure_cloud_provider.go", "Failed to create Azure Manager:¦ simulated"},
	{history.APIServerMissing, 'F', "main.go", "Failed to get nodes from apiserver:¦ simulated"},
	{history.Panicked, bare, "", "panic: ¦runtime error: invalid memory address or nil pointer dereference"},
	{history.Crashed, bare, "", "fatal error: ¦simulated"},
}

// bare is the severity of what Go's runtime prints, which has no header.
const bare = 0

// The lines of start-up that hold settings.
const (
	flagPrefix    = "FLAG: --"
	versionPrefix = "Cluster Autoscaler "
	forkSuffix    = "-aks"
)

// PodsNamed is how many pods an iteration names at most (klogx.MaxPodsLogged).
const PodsNamed = 20

var placeholder = regexp.MustCompile(`\$[a-z]+`)

// A pattern is a wording as the reader looks for it: literals, with a value between each two.
type pattern struct {
	*wording
	literals, values []string
	releases         []*release.Release
	exit             history.ExitReason
}

var patterns = sync.OnceValue(func() (all []pattern) {
	for i := range wordings {
		all = append(all, compile(&wordings[i]))
	}
	for _, f := range farewells {
		p := compile(&wording{history.Exiting, both, f.severity, f.file, "", f.format})
		p.exit = f.exit
		all = append(all, p)
	}
	return all
})

func compile(w *wording) pattern {
	needed, _, _ := strings.Cut(strings.ReplaceAll(w.format, `"`, ""), "¦")
	return pattern{
		wording: w, releases: release.In(w.in),
		literals: placeholder.Split(needed, -1), values: placeholder.FindAllString(needed, -1),
	}
}

// parks reports whether the line is of a deallocation, which is read as a delete.
func (w *wording) parks() bool { return w.file == fork && w.topic >= history.Deleting }

func (p *pattern) has(r *release.Release) bool { return slices.Contains(p.releases, r) }
