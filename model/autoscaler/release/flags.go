package release

import (
	"slices"
	"time"
)

// Flags are the command-line flags that bear on sizes. A flag that the release
// lacks has the value that describes what the release does without it.
type Flags struct {
	ScanInterval  time.Duration `flag:"scan-interval" default:"10s" min:"1s" aks:"s"`
	FrequentLoops bool          `flag:"frequent-loops-enabled" default:"false;1.35.0-=true" in:"1.30.0-"`

	Expanders           []Expander    `flag:"expander" default:"random;1.33.0-=least-waste" aks:""`
	BalanceSimilar      bool          `flag:"balance-similar-node-groups" aks:""`
	NewPodScaleUpDelay  time.Duration `flag:"new-pod-scale-up-delay" in:"1.19.1-" aks:"s"`
	MaxNodesTotal       int           `flag:"max-nodes-total"`
	CoresTotal          Limits        `flag:"cores-total" default:"0:320000"`
	MemoryTotal         Limits        `flag:"memory-total" default:"0:6400000"`                                // GiB
	MaxNodesPerScaleUp  int           `flag:"max-nodes-per-scaleup" default:"1000;-1.19=1000000" in:"1.26.0-"` // 0 is no limit
	EnforceMinSize      bool          `flag:"enforce-node-group-min-size" in:"1.26.0-"`
	ScaleUpFromZero     bool          `flag:"scale-up-from-zero" default:"true;1.3=false" in:"1.19.1-"`
	ParallelScaleUp     bool          `flag:"parallel-scale-up" in:"1.28.0-"`
	SalvoScaleUp        bool          `flag:"salvo-scale-up" in:"1.36.0-"`
	SalvoBudget         time.Duration `flag:"salvo-scale-up-budget" default:"1m" in:"1.36.0-"`
	MaxProvisionTime    time.Duration `flag:"max-node-provision-time" default:"15m" aks:"m"`
	MaxUnreadyPercent   Decimal       `flag:"max-total-unready-percentage" default:"45" aks:"%"`
	OKUnreadyCount      int           `flag:"ok-total-unready-count" default:"3" aks:""`
	MaxNodeStartupTime  time.Duration `flag:"max-node-startup-time" default:"15m" in:"1.35.0-"`
	InitialBackoff      time.Duration `flag:"initial-node-group-backoff-duration" default:"5m" in:"1.26.0-"`
	MaxBackoff          time.Duration `flag:"max-node-group-backoff-duration" default:"30m" in:"1.26.0-"`
	BackoffResetTimeout time.Duration `flag:"node-group-backoff-reset-timeout" default:"3h" in:"1.26.0-"`

	GPUTotal              GPULimits     `flag:"gpu-total"`
	ExpendableCutoff      PodPriority   `flag:"expendable-pods-priority-cutoff" default:"-10"`
	TemplateLife          time.Duration `flag:"node-info-cache-expire-time" default:"87600h" in:"1.26.0-" max:"3650"`
	ForceDaemonSets       bool          `flag:"force-ds" in:"1.27.1-"`
	IgnoreTaints          List          `flag:"ignore-taint" in:"1.19.1-"`
	StartupTaints         List          `flag:"startup-taint" in:"1.29.0-"`
	StartupTaintPrefixes  List          `flag:"startup-taint-prefix" in:"1.36.0-"`
	StatusTaints          List          `flag:"status-taint" in:"1.29.0-"`
	BalancingLabels       List          `flag:"balancing-label" in:"1.26.0-"`
	BalancingIgnoreLabels List          `flag:"balancing-ignore-label" in:"1.19.1-"`
	MemoryRatio           Decimal       `flag:"memory-difference-ratio" default:"0.015" in:"1.27.1-"`
	AllocatableRatio      Decimal       `flag:"max-allocatable-difference-ratio" default:"0.05" in:"1.27.1-"`
	FreeRatio             Decimal       `flag:"max-free-difference-ratio" default:"0.05" in:"1.27.1-"`

	GPUUtilizationThreshold Decimal       `flag:"scale-down-gpu-utilization-threshold" default:"0.5" in:"1.19.1-"`
	IgnoreDaemonSets        bool          `flag:"ignore-daemonsets-utilization" in:"1.19.1-" aks:""`
	SkipLocalStorage        bool          `flag:"skip-nodes-with-local-storage" default:"true" aks:""`
	SkipSystemPods          bool          `flag:"skip-nodes-with-system-pods" default:"true" aks:""`
	SystemPodTimeout        time.Duration `flag:"blocking-system-pod-distruption-timeout" default:"1h" in:"1.33.0-"`
	MinReplicaCount         int           `flag:"min-replica-count"`
	NonEmptyCandidates      int           `flag:"scale-down-non-empty-candidates-count" default:"30"` // 0 is no limit
	EvictDaemonSetsIfUsed   bool          `flag:"daemonset-eviction-for-occupied-nodes" default:"true;-1.19=false" in:"1.26.0-" aks:""`
	EvictDaemonSetsIfEmpty  bool          `flag:"daemonset-eviction-for-empty-nodes" in:"1.26.0-" aks:""`
	DrainStages             []DrainStage  `flag:"drain-priority-config" in:"1.29.0-"`

	ForceDeleteFailed       bool `flag:"force-delete-failed-nodes" in:"forceDeleteNodes"`
	ForceDeleteUnregistered bool `flag:"force-delete-unregistered-nodes" in:"1.32.0-"`

	ScaleDownEnabled        bool          `flag:"scale-down-enabled" default:"true"`
	UtilizationThreshold    Decimal       `flag:"scale-down-utilization-threshold" default:"0.5" aks:""`
	UnneededTime            time.Duration `flag:"scale-down-unneeded-time" default:"10m" aks:"m"`
	UnreadyTime             time.Duration `flag:"scale-down-unready-time" default:"20m" aks:"m"`
	UnreadyEnabled          bool          `flag:"scale-down-unready-enabled" default:"true" in:"1.27.1-"`
	DelayAfterAdd           time.Duration `flag:"scale-down-delay-after-add" default:"10m" aks:"m"`
	DelayAfterDelete        time.Duration `flag:"scale-down-delay-after-delete" default:"0s;1.3=10s" aks:"m"`
	DelayAfterFailure       time.Duration `flag:"scale-down-delay-after-failure" default:"3m" aks:"m"`
	DelayTypeLocal          bool          `flag:"scale-down-delay-type-local" in:"1.29.2-"`
	UnremovableRecheck      time.Duration `flag:"unremovable-node-recheck-timeout" default:"5m" in:"1.19.1-"`
	MaxEmptyBulkDelete      int           `flag:"max-empty-bulk-delete" default:"10" in:"-1.32" aks:""`
	MaxScaleDownParallelism int           `flag:"max-scale-down-parallelism" default:"10;-1.19=1000000" in:"1.26.0-"`
	MaxDrainParallelism     int           `flag:"max-drain-parallelism" default:"1" in:"1.26.0-"`
	ParallelDrain           bool          `flag:"parallel-drain" default:"false;1.28.0-=true" in:"1.26.0-1.31"`
	DeleteDelayAfterTaint   time.Duration `flag:"node-delete-delay-after-taint" default:"5s;-1.19=0s" in:"1.26.0-"`
	DynamicDeleteDelay      bool          `flag:"dynamic-node-delete-delay-after-taint-enabled" in:"1.29.0-"`
	BatcherInterval         time.Duration `flag:"node-deletion-batcher-interval" in:"1.26.0-"`
	MaxPodEvictionTime      time.Duration `flag:"max-pod-eviction-time" default:"2m" in:"1.26.0-"`
	MaxGracefulTermination  int           `flag:"max-graceful-termination-sec" default:"600" aks:""`
	Cordon                  bool          `flag:"cordon-node-before-terminating" default:"false;1.34.0-=true" in:"1.26.0-"`
	MaxBulkSoftTaintCount   int           `flag:"max-bulk-soft-taint-count" default:"10;1.3=0" in:"1.19.1-"`
	DeletionCandidateTTL    time.Duration `flag:"node-deletion-candidate-ttl" in:"1.34.0-"`

	MaxInactivity  time.Duration `flag:"max-inactivity" default:"10m"`
	MaxFailingTime time.Duration `flag:"max-failing-time" default:"15m"`
	MaxStartupTime time.Duration `flag:"max-startup-time" default:"0s;1.36.0-=20m" in:"1.36.0-"` // 0 where the release lacks it

	LeaderElect   bool          `flag:"leader-elect" default:"true" in:"leaderElectFlags"`
	LeaseDuration time.Duration `flag:"leader-elect-lease-duration" default:"15s" in:"leaderElectFlags" min:"100ms"`
	RenewDeadline time.Duration `flag:"leader-elect-renew-deadline" default:"10s" in:"leaderElectFlags" min:"100ms"`
	RetryPeriod   time.Duration `flag:"leader-elect-retry-period" default:"2s" in:"leaderElectFlags" min:"100ms"`
}

// Decimal is a fraction in millionths, which keeps floats out of a run.
type Decimal int64

// One is the Decimal 1.
const One Decimal = 1_000_000

// Limits is a flag of the form min:max.
type Limits struct{ Min, Max int64 }

// PodPriority is a pod's priority, which may be negative.
type PodPriority int32

// List is a flag that may be given several times. Here its values are divided by commas.
type List []string

// GPULimits bounds the GPUs of the nodes whose GPU label has a value.
type GPULimits []GPULimit

// HasMinimum reports whether any of them has a lower bound.
func (all GPULimits) HasMinimum() bool {
	return slices.ContainsFunc(all, func(l GPULimit) bool { return l.Min > 0 })
}

// GPULimit is one of those, of the form type:min:max.
type GPULimit struct {
	Type string
	Limits
}

// DrainStage is the time that evicted pods get, from a priority up to the next stage's.
type DrainStage struct {
	Priority PodPriority
	Grace    time.Duration
}
