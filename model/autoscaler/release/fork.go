package release

// ForkBehaviors are the ways in which AKS's build differs from the upstream tag under it. They follow
// single files of Azure/autoscaler, whose branches are unknown, so where a range ends is assumed.
type ForkBehaviors struct {
	// CanDeallocate: in Deallocate mode a scale-down parks VMs, which the target size leaves
	// out, and a scale-up starts them before it sends a PUT (setScaleSetSize).
	CanDeallocate bool `fork:""`
	// ParkedNodesAreNotUnready: no NotReady node of such a pool counts against the cluster's
	// health, or towards the pool's target (updateReadinessStats).
	ParkedNodesAreNotUnready bool `fork:""`
	// ParkingPoolIsHealthy: such a pool is healthy however many nodes it lacks
	// (IsNodeGroupHealthyDeallocate).
	ParkingPoolIsHealthy bool `fork:""`
	// ParkedNodesLoseTaint: each iteration takes the to-be-deleted taint off its NotReady nodes
	// (cleanUpTaintsFromDeallocatedNodes).
	ParkedNodesLoseTaint bool `fork:""`
	// ParkedNodesStay: a node that is shut down is no candidate for scale-down
	// (shouldSkipDeletionWhenDeallocated).
	ParkedNodesStay bool `fork:""`
	// ParksUnregistered: VMs that never registered are parked too, not deleted (ForceDeleteNodes).
	ParksUnregistered bool `fork:"1.35.0-"`
	// ReportsFailedStart: a failed VM of such a pool is a creation error, and so is parked again
	// (instanceStatusFromVM).
	ReportsFailedStart bool `fork:"1.35.1-"`

	// ExitsOnPoolEdit: the process ends before an iteration if a pool was edited.
	ExitsOnPoolEdit bool `fork:""`
	// ChecksAPIServer: an iteration fails at once unless it can read the status ConfigMap (RunOnce).
	ChecksAPIServer bool `fork:""`
	// RemovalRestartsTimer: an attempt to remove unregistered VMs gives them another
	// max-node-provision-time (RemoveUnregisteredNodesFromList).
	RemovalRestartsTimer bool `fork:"-1.34"`
	// SurgeFallsBackToOne: an upgrade whose surge is refused goes on with a surge of one. AKS
	// does this itself, from Kubernetes 1.35.
	SurgeFallsBackToOne bool `fork:"1.35.0-"`
}
