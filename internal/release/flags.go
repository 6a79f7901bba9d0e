package release

import "time"

// Flags are the command-line flags that bear on sizes. A flag that the release
// lacks has the value that describes what the release does without it.
type Flags struct {
	ScanInterval  time.Duration `flag:"scan-interval" default:"10s"`
	FrequentLoops bool          `flag:"frequent-loops-enabled" in:"1.30.0-" default:"false;1.35.0-=true"`

	Expanders           []Expander    `flag:"expander" default:"random;1.33.0-=least-waste"`
	BalanceSimilar      bool          `flag:"balance-similar-node-groups"`
	NewPodScaleUpDelay  time.Duration `flag:"new-pod-scale-up-delay"`
	MaxNodesTotal       int           `flag:"max-nodes-total"`
	CoresTotal          Limits        `flag:"cores-total" default:"0:320000"`
	MemoryTotal         Limits        `flag:"memory-total" default:"0:6400000"` // GiB
	MaxNodesPerScaleUp  int           `flag:"max-nodes-per-scaleup" default:"1000"`
	EnforceMinSize      bool          `flag:"enforce-node-group-min-size"`
	ScaleUpFromZero     bool          `flag:"scale-up-from-zero" default:"true"`
	ParallelScaleUp     bool          `flag:"parallel-scale-up"`
	SalvoScaleUp        bool          `flag:"salvo-scale-up"`
	SalvoBudget         time.Duration `flag:"salvo-scale-up-budget" default:"1m"`
	MaxProvisionTime    time.Duration `flag:"max-node-provision-time" default:"15m"`
	MaxUnreadyPercent   Decimal       `flag:"max-total-unready-percentage" default:"45"`
	OKUnreadyCount      int           `flag:"ok-total-unready-count" default:"3"`
	MaxNodeStartupTime  time.Duration `flag:"max-node-startup-time" default:"15m"`
	InitialBackoff      time.Duration `flag:"initial-node-group-backoff-duration" default:"5m"`
	MaxBackoff          time.Duration `flag:"max-node-group-backoff-duration" default:"30m"`
	BackoffResetTimeout time.Duration `flag:"node-group-backoff-reset-timeout" default:"3h"`

	ForceDeleteFailed       bool `flag:"force-delete-failed-nodes"`
	ForceDeleteUnregistered bool `flag:"force-delete-unregistered-nodes"`

	ScaleDownEnabled        bool          `flag:"scale-down-enabled" default:"true"`
	UtilizationThreshold    Decimal       `flag:"scale-down-utilization-threshold" default:"0.5"`
	UnneededTime            time.Duration `flag:"scale-down-unneeded-time" default:"10m"`
	UnreadyTime             time.Duration `flag:"scale-down-unready-time" default:"20m"`
	UnreadyEnabled          bool          `flag:"scale-down-unready-enabled" default:"true"`
	DelayAfterAdd           time.Duration `flag:"scale-down-delay-after-add" default:"10m"`
	DelayAfterDelete        time.Duration `flag:"scale-down-delay-after-delete"`
	DelayAfterFailure       time.Duration `flag:"scale-down-delay-after-failure" default:"3m"`
	DelayTypeLocal          bool          `flag:"scale-down-delay-type-local"`
	UnremovableRecheck      time.Duration `flag:"unremovable-node-recheck-timeout" default:"5m"`
	MaxEmptyBulkDelete      int           `flag:"max-empty-bulk-delete" default:"10"`
	MaxScaleDownParallelism int           `flag:"max-scale-down-parallelism" default:"10"`
	MaxDrainParallelism     int           `flag:"max-drain-parallelism" default:"1"`
	ParallelDrain           bool          `flag:"parallel-drain" in:"1.26-1.31" default:"false;1.28.0-=true"`
	DeleteDelayAfterTaint   time.Duration `flag:"node-delete-delay-after-taint" default:"5s"`
	DynamicDeleteDelay      bool          `flag:"dynamic-node-delete-delay-after-taint-enabled"`
	BatcherInterval         time.Duration `flag:"node-deletion-batcher-interval"`
	MaxPodEvictionTime      time.Duration `flag:"max-pod-eviction-time" default:"2m"`
	MaxGracefulTermination  int           `flag:"max-graceful-termination-sec" default:"600"`
	MaxBulkSoftTaintCount   int           `flag:"max-bulk-soft-taint-count" default:"10"`
	DeletionCandidateTTL    time.Duration `flag:"node-deletion-candidate-ttl"`

	MaxInactivity  time.Duration `flag:"max-inactivity" default:"10m"`
	MaxFailingTime time.Duration `flag:"max-failing-time" default:"15m"`
	MaxStartupTime time.Duration `flag:"max-startup-time" in:"1.36.0-" default:"0s;1.36.0-=20m"` // 0 where the release lacks it

	LeaderElect   bool          `flag:"leader-elect" default:"true"`
	LeaseDuration time.Duration `flag:"leader-elect-lease-duration" default:"15s"`
	RenewDeadline time.Duration `flag:"leader-elect-renew-deadline" default:"10s"`
	RetryPeriod   time.Duration `flag:"leader-elect-retry-period" default:"2s"`
}

// Decimal is a fraction in millionths, which keeps floats out of a run.
type Decimal int64

// One is the Decimal 1.
const One Decimal = 1_000_000

// Limits is a flag of the form min:max.
type Limits struct{ Min, Max int64 }

// Expander is a way to choose among the pools that could be scaled up.
type Expander string

// The expanders.
const (
	Random     Expander = "random"
	LeastWaste Expander = "least-waste"
	LeastNodes Expander = "least-nodes"
	MostPods   Expander = "most-pods"
	Priority   Expander = "priority"
)
