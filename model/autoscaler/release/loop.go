package release

// LoopBehaviors are the ways in which the main loop differs between releases.
type LoopBehaviors struct {
	// NewGPULabel: a GPU node is told by kubernetes.azure.com/accelerator, not by accelerator.
	NewGPULabel bool `in:"1.32.0-"`
	// GuessesOneZone: the provider's template is in one of the pool's zones, at random, and not in all of them joined.
	GuessesOneZone bool `in:"providerRework"`
	// GuessesGPULabels: it has both GPU labels if the size has GPUs.
	GuessesGPULabels bool `in:"1.28.7 1.29.5 1.30.3-1.30 1.31.1-"`
	// KnowsSizes1: its table of VM sizes has the first of four additions.
	KnowsSizes1 bool `in:"providerRework"`
	// KnowsSizes2: its table of VM sizes has the second addition.
	KnowsSizes2 bool `in:"strictCache"`
	// KnowsSizes3: its table of VM sizes has the third addition.
	KnowsSizes3 bool `in:"1.32.5-1.32 1.33.3-1.33 1.34.2-"`
	// KnowsSizes4: its table of VM sizes has the fourth addition.
	KnowsSizes4 bool `in:"1.33.5-1.33 1.34.4-1.34 1.35.1-"`
	// TaintedIsNoTemplate: a node that is being deleted does not serve as a template.
	TaintedIsNoTemplate bool `in:"1.33.0-"`
	// SystemPodsAge: a kube-system pod blocks a drain only for blocking-system-pod-distruption-timeout.
	SystemPodsAge bool `in:"1.33.0-"`
	// SafeToEvictSkipsBudget: the plan ignores the budget of a pod that is marked safe to evict.
	SafeToEvictSkipsBudget bool `in:"1.29.0-"`
	// UnneededNodeLeavesZone: for a spread of pods, later simulations do not count a node that is planned to go.
	UnneededNodeLeavesZone bool `in:"1.32.3-"`
	// DrainedNodeLeavesZone: nor does the simulation of its own drain.
	DrainedNodeLeavesZone bool `in:"1.32.3-1.33.4 1.34.0-1.34.3 1.35.0"`
	// SecondEagerLoop: with frequent loops, two iterations follow a productive one with no pause, not one.
	SecondEagerLoop bool `in:"1.33.0-"`
	// InformersStartLast: the informers start once the provider is built, and not before.
	InformersStartLast bool `in:"1.29.0-"`
	// StartAwaitsSync: start-up waits for the informers' first lists.
	StartAwaitsSync bool `in:"1.33.0-"`
	// SuccessKeepsBackoff: a fulfilled scale-up does not erase the group's backoff.
	SuccessKeepsBackoff bool `in:"1.30.0-"`
	// UntaintsOwnNodesOnly: start-up removes leftover taints only from nodes of known groups.
	UntaintsOwnNodesOnly bool `in:"1.30.0-"`
	// CleanupCarriesOn: the iteration goes on after deleting VMs with creation errors.
	CleanupCarriesOn bool `in:"1.31.0-"`
	// FailedCleanupKeepsList: a refused delete of such VMs leaves the cached instance list.
	FailedCleanupKeepsList bool `in:"1.31.0-"`
	// ScaleUpCarriesOn: the iteration goes on after a scale-up, failed or not.
	ScaleUpCarriesOn bool `in:"1.34.0-"`
	// NodeLimitCountsAll: max-nodes-total counts every node, not only the ready and upcoming ones.
	NodeLimitCountsAll bool `in:"1.35.0-"`
	// TotalsFromNodes: core and memory totals are summed over nodes, without TargetSize or templates, and a maximum of 0 is a limit.
	TotalsFromNodes bool `in:"1.35.0-"`
	// UpcomingNeedsRequest: nodes count as upcoming only with an open request and no backoff.
	UpcomingNeedsRequest bool `in:"1.36.0-"`
	// RequestEndsWithoutUpcoming: a request is fulfilled once no node is upcoming, long-unregistered VMs counting as arrived.
	RequestEndsWithoutUpcoming bool `in:"1.36.0-"`
	// TimeoutDecreasesTarget: a request that times out is taken back with DecreaseTargetSize.
	TimeoutDecreasesTarget bool `in:"1.36.0-"`
	// ThresholdIsUnneeded: a node exactly at the utilisation threshold can be removed.
	ThresholdIsUnneeded bool `in:"1.32.6-1.32 1.33.4-1.33 1.34.3-"`
	// RemovesUnregisteredSingly: each long-unregistered VM gets its own size check and DeleteNodes call.
	RemovesUnregisteredSingly bool `in:"-1.27"`
	// AnyInstanceIsUnregistered: a VM without a node is unregistered even if it has failed or is being deleted.
	AnyInstanceIsUnregistered bool `in:"-1.27"`
	// StatelessIsExempt: a VM that is listed without a state is never unregistered.
	StatelessIsExempt bool `in:"1.28.0-1.28.5 1.29.0-1.29.3"`
	// MismatchByRange: a size is incorrect when the registered nodes are outside the acceptable range.
	MismatchByRange bool `in:"-1.27"`
	// NotStartedNodesVisible: placeholders do not hide the nodes that have yet to become ready.
	NotStartedNodesVisible bool `in:"-1.26"`
	// EstimateIgnoresLimits: the expander sees options that max and max-nodes-total have not capped.
	EstimateIgnoresLimits bool `in:"-1.27"`
	// EstimateFillsUp: once an estimate may add no more nodes, smaller pods still fill the room on those that it has.
	EstimateFillsUp bool `in:"1.30.0-"`
	// DrainsNeedRoom: the pods of a node that is being drained count as pending.
	DrainsNeedRoom bool `in:"1.26.0-"`
	// TerminatingPodsNeedRoom: so do those that are already evicted, on top of their replacements.
	TerminatingPodsNeedRoom bool `in:"1.26.0-1.30.4"`
	// AwaitedNodesHoldScaleDown: nothing is scaled down while a pod counts on an upcoming node.
	AwaitedNodesHoldScaleDown bool `in:"1.19"`
	// EarlyClientGo: informers try again each second, and a lease round is one period shorter and cancels no request.
	EarlyClientGo bool `in:"1.3"`
	// ReleasesLease: a process that has lost its lease tries to release it before it exits.
	ReleasesLease bool `in:"1.26.0-"`
	// ReleaseTimesOut: it gives that up after one more leader-elect-renew-deadline.
	ReleaseTimesOut bool `in:"1.31.0-"`
	// ReleaseReadsFirst: the release begins with a read, which is repeated if it meets a reset.
	ReleaseReadsFirst bool `in:"1.34.0-"`
	// StartsInCooldown: every scale-down delay runs from the start of the process.
	StartsInCooldown bool `in:"-1.19"`
	// UntaintsReadyNodesOnly: start-up leaves the taints of nodes that are not ready.
	UntaintsReadyNodesOnly bool `in:"-1.19"`
	// RemovalEndsIteration: an iteration ends once it has removed an unregistered VM.
	RemovalEndsIteration bool `in:"-1.19"`
	// FailedRemovalEndsIteration: and it ends in an error if that fails.
	FailedRemovalEndsIteration bool `in:"1.3"`
	// NoInstanceCache: each iteration lists the instances anew.
	NoInstanceCache bool `in:"1.3"`
	// UnregisteredAreUnready: long-unregistered VMs count against the cluster's health.
	UnregisteredAreUnready bool `in:"1.3"`
	// BackoffFromReturn: the backoff after a failed IncreaseSize runs from its return, not its start.
	BackoffFromReturn bool `in:"1.3"`
	// ForgetsTemplates: only a node that is ready now can be a template.
	ForgetsTemplates bool `in:"1.3"`
	// AwaitsEmptyDeletes: the iteration waits, for up to 5 minutes, until the empty nodes are deleted.
	AwaitsEmptyDeletes bool `in:"1.3"`
}

// MachineBehaviors are the ways in which the providers of single machines differ between releases.
type MachineBehaviors struct {
	// IDsIgnoreCase: the agent pool's provider IDs are compared without regard to letter case.
	IDsIgnoreCase bool `in:"1.3.8-1.3.9"`
	// AgentPoolLocksAndCaches: the agent pool takes one write at a time, and keeps its count for 15 s.
	AgentPoolLocksAndCaches bool `in:"1.3.9"`
	// ReadsCapacityAnnotations: Cluster API makes a template from a group's capacity annotations.
	ReadsCapacityAnnotations bool `in:"1.26.0-"`
}
