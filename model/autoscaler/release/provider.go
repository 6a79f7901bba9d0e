package release

// ProviderBehaviors are the ways in which the scale-set provider differs between
// releases. The functions named are those of upstream's cloudprovider/azure.
type ProviderBehaviors struct {
	// StartRetries: a first reload that fails for a passing reason is tried up to
	// six times, two minutes apart (createAzureManagerInternal).
	StartRetries bool `in:"provider130"`
	// StartRetriesNeedStatus: only a 429 or a 5xx is such a reason, and a broken
	// connection is not (isErrorRetriable).
	StartRetriesNeedStatus bool `in:"azcore"`
	// StartSurvivesTimeout: a first reload that runs out of time counts as a success,
	// since client-go's retry.OnError takes that error for the end of its own tries.
	StartSurvivesTimeout bool `in:"1.35.0-"`

	// SizeNeedsScaleSet: even a fresh size is withheld while the cached list
	// lacks the scale set (getCurSize).
	SizeNeedsScaleSet bool `in:"providerRework"`
	// SpotSizeFromGet: a Spot set's size has its own TTL, and is renewed
	// by a GET instead of from the cached list (getCurSize).
	SpotSizeFromGet bool `in:"providerRework"`
	// SpotSizeLifeOverflows: the default of that TTL is multiplied by a second
	// twice, and wraps to centuries of either sign (NewScaleSet).
	SpotSizeLifeOverflows bool `in:"1.28.7 1.29.5 1.30.3 1.31.0-1.31.1"`
	// FailedGetIsLost: if that GET fails, the size is -1 and there is no error
	// (getCurSize).
	FailedGetIsLost bool `in:"1.28.7 1.29.5 1.30.3 1.31.0-1.31.1 1.32.0"`
	// GetReplacesListed: the reply to that GET takes the set's place in the
	// cached list (getCurSize).
	GetReplacesListed bool `in:"1.35.1-"`
	// MinusOnePanics: a size of exactly -1 crashes the process (getScaleSetSize).
	MinusOnePanics bool `in:"1.30.4-1.30 1.31.2-1.31 1.32.1-1.33.4 1.34.0-1.34.3 1.35.0-1.35.1"`
	// MinusOneIsError: a size of exactly -1 is an error (getScaleSetSize).
	MinusOneIsError bool `in:"negativeSizeFix"`

	// MissingSetHasNoNodes: a set that is not found has no instances, where it
	// used to be an error (Nodes).
	MissingSetHasNoNodes bool `in:"1.30.4-1.30 1.31.2-1.31 1.32.1-"`
	// NotFoundNeedsCode: "not found" is the code ResourceNotFound, not any 404
	// (getCurSize).
	NotFoundNeedsCode bool `in:"azcore"`
	// VMListNeedsScaleSet: VMs are listed only for a set in the cached list
	// (getOrchestrationMode).
	VMListNeedsScaleSet bool `in:"1.27.1-"`
	// RefusalIsThrottling: a list of VMs that the client itself refuses, while a
	// Retry-After runs, is treated like a 429 (isAzureRequestsThrottled).
	RefusalIsThrottling bool `in:"autorest"`
	// ThrottledVMListWaits: after throttling, the old VMs stay fresh at least
	// until the Retry-After ends (buildScaleSetCacheForUniform).
	ThrottledVMListWaits bool `in:"providerRework"`
	// FailedVMIsCreateError: a failed VM that does not run is a creation error
	// with no setting asking for it (instanceStatusFromVM).
	FailedVMIsCreateError bool `in:"1.28.0-1.30.3 1.31.0-1.31.1"`
	// FailedVMHasNoState: without fast delete, a failed VM is given no state
	// (instanceStatusFromVM).
	FailedVMHasNoState bool `in:"1.32.0"`
	// UpdatingVMKeepsState: a VM that is Updating, or has no provisioning state,
	// keeps the state that it had in the cache (instanceStatusFromVM).
	UpdatingVMKeepsState bool `in:"providerRework"`
	// HasInstanceLooksUp: HasInstance answers from the last reload, where it used
	// to say "not implemented".
	HasInstanceLooksUp bool `in:"providerRework"`
	// HasInstanceSeesDeleting: HasInstance takes a VM that is being deleted for gone.
	HasInstanceSeesDeleting bool `in:"1.36.0-"`

	// RefusedIncreaseIsTakenBack: a refused PUT leaves no trace in the cached
	// list (createOrUpdateInstances).
	RefusedIncreaseIsTakenBack bool `in:"1.35.1-"`
	// FailedIncreaseExpiresVMs: a scale-up that fails later expires the VM list
	// too (waitForCreateOrUpdateInstances).
	FailedIncreaseExpiresVMs bool `in:"providerRework"`
	// WatchTimesOut: the provider watches an operation for 30 minutes
	// (asyncContextTimeout). Otherwise its client gives up after 15.
	WatchTimesOut bool `in:"providerRework"`

	// CanForceDeleteNodes: ForceDeleteNodes exists and is implemented.
	CanForceDeleteNodes bool `in:"forceDeleteNodes"`
	// DeleteTopsUpVMs: a delete renews a stale VM list before it reads or marks
	// it. Otherwise a mark makes the list count as fresh
	// (setInstanceStatusByProviderID).
	DeleteTopsUpVMs bool `in:"providerRework"`
	// DeleteLooksUpSKU: just before the call, a delete consults the cached list,
	// and so waits for a list of scale sets that is under way (deleteInstances).
	DeleteLooksUpSKU bool `in:"providerRework"`
	// QuotaRefusalIsFinal: a forced delete that is refused over quota is not
	// repeated unforced (isOperationNotAllowed).
	QuotaRefusalIsFinal bool `in:"autorest"`
	// SizeHasFloor: a delete of more VMs than the size expires the size instead
	// of making it negative (DeleteInstances).
	SizeHasFloor bool `in:"negativeSizeFix"`

	// The rest are about the end of a delete (waitForDeleteInstances).

	// FailedDeleteExpiresVMs: a failure expires the VM list, unless cache updates
	// are strict.
	FailedDeleteExpiresVMs bool `in:"providerRework"`
	// FailedDeleteExpiresSize: a failure expires the size and the VM list, strict or not.
	FailedDeleteExpiresSize bool `in:"negativeSizeFix"`
	// FailedDeleteReloads: a failure is followed at once by a reload.
	FailedDeleteReloads bool `in:"1.36.0-"`
	// FailedReloadExpiresList: if the reload after a delete fails, the next
	// Refresh tries again.
	FailedReloadExpiresList bool `in:"1.36.0-"`
	// ResendsOnPreemptedMessage: a delete whose failure has the text of a
	// pre-emption is sent once more.
	ResendsOnPreemptedMessage bool `in:"1.33.5-1.33 1.34.4-1.34"`
	// ResendsOnPreemptedCode: a delete that fails with OperationPreempted is sent
	// once more.
	ResendsOnPreemptedCode bool `in:"1.36.0-"`
	// ResendKeepsDeadline: the second operation gets only the time that the first
	// had left.
	ResendKeepsDeadline bool `in:"1.36.0-"`

	// DecrementOnSuccess lowers the size when a delete has succeeded, not when it
	// is accepted, and trims a batch that would cross the minimum. It was proposed
	// in kubernetes/autoscaler#7432.
	DecrementOnSuccess bool `patch:"decrement-on-success"`
	// InvalidateBothCaches expires the list of scale sets and the VM list when a
	// delete fails. It was proposed in kubernetes/autoscaler#7432.
	InvalidateBothCaches bool `patch:"invalidate-both-caches"`

	// The rest are the rules of guarded, which docs/findings.md explains.

	// ScaleUpCountsFirst reads the set and its VMs before a PUT, and never sends
	// less than either shows.
	ScaleUpCountsFirst bool `patch:"guarded"`
	// ScaleUpIsConditional sends the ETag of that read as If-Match, and starts
	// over after a 412.
	ScaleUpIsConditional bool `patch:"guarded"`
	// DeleteCountsFirst reads the set and its VMs before each try of a delete, and
	// trims it so that both leave the minimum. A VM whose delete was ever sent or
	// seen is doomed, and does not count.
	DeleteCountsFirst bool `patch:"guarded"`
	// DoomedNodesStayTainted reports no error for the node of a doomed VM, since
	// the main loop would open it to pods again.
	DoomedNodesStayTainted bool `patch:"guarded"`
	// StartDisownsDeleting gives no group to the VMs that are being deleted at
	// start, so that the main loop leaves their taints on.
	StartDisownsDeleting bool `patch:"guarded"`
	// SubtractionIsBounded takes each VM off the size only once, however often it
	// is deleted, and stops at the minimum.
	SubtractionIsBounded bool `patch:"guarded"`
	// ReloadRenewsSize renews every size with each list of scale sets.
	ReloadRenewsSize bool `patch:"guarded"`
	// SizeIsWatched renews, in the background, a size that the main loop has not for two lives.
	SizeIsWatched bool `patch:"guarded"`
	// SizeCoversVMs holds a capacity that is read against the VMs that are listed and not
	// being deleted. While one of them is doomed, it lists them each time.
	SizeCoversVMs bool `patch:"guarded"`
}
