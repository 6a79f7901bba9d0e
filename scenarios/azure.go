package scenarios

import "time"

// Azure is how the cloud behaves when no fault applies.
type Azure struct {
	CreateTime    Range         `yaml:"createTime"`
	DeleteTime    Range         `yaml:"deleteTime"`
	CallTime      Range         `yaml:"callTime"`
	Client        Client        `yaml:"client"`
	CapacityDrops CapacityDrops `yaml:"capacityDrops"`
	// QuotaCores and SubnetAddresses are totals over all pools; 0 means no limit.
	QuotaCores      int        `yaml:"quotaCores"`
	SubnetAddresses int        `yaml:"subnetAddresses"`
	Throttling      Throttling `yaml:"throttling"`

	// The rest is what Azure does not document.

	// ForceDeleteTime is nil where a forced delete takes DeleteTime.
	ForceDeleteTime *Range `yaml:"forceDeleteTime"`
	// SurvivorsCount says that a VM whose delete failed counts in the capacity.
	SurvivorsCount bool `yaml:"survivorsCount"`
	// RejectUnknownIDs refuses a delete that names a VM that is not listed.
	RejectUnknownIDs bool `yaml:"rejectUnknownIDs"`
	// UnhealthyFirst makes a lower capacity remove VMs that do not work before any that do.
	UnhealthyFirst bool `yaml:"unhealthyFirst"`
	// DeletesMoveETag says that a delete or an eviction changes the ETag, as a PUT does.
	DeletesMoveETag bool       `yaml:"deletesMoveETag"`
	Preemption      Preemption `yaml:"preemption"`
	// FinishPreempted says that the VMs of a displaced delete go all the same.
	FinishPreempted bool `yaml:"finishPreempted"`
	// PutRetryAfter and PollRetryAfter are the Retry-After on the reply to a PUT,
	// and on that to a poll of an operation that still runs. 0 sends none.
	PutRetryAfter  time.Duration `yaml:"putRetryAfter"`
	PollRetryAfter time.Duration `yaml:"pollRetryAfter"`
}

func defaultAzure() Azure {
	return Azure{
		CreateTime:      Exactly(90 * time.Second),
		DeleteTime:      Exactly(60 * time.Second),
		Client:          SDK,
		CapacityDrops:   OnCompletion,
		SurvivorsCount:  true,
		DeletesMoveETag: true,
		Preemption:      PreemptNever,
		PutRetryAfter:   10 * time.Second,
	}
}

// Throttling is Azure's limits on requests. A bucket that is left empty has the
// values that Azure documents.
type Throttling struct {
	Enabled bool `yaml:"enabled"`
	// Resource Manager's buckets, which every request passes first.
	Reads  Bucket `yaml:"reads"`
	Writes Bucket `yaml:"writes"`
	// Compute's buckets for the whole subscription. Lists serves both kinds of list.
	Lists   Bucket `yaml:"lists"`
	Gets    Bucket `yaml:"gets"`
	Puts    Bucket `yaml:"puts"`
	Deletes Bucket `yaml:"deletes"`
	Polls   Bucket `yaml:"polls"`
	// Compute's buckets for each scale set.
	GetsPerSet Bucket `yaml:"getsPerSet"`
	PutsPerSet Bucket `yaml:"putsPerSet"`
}

// Bucket is a token bucket. It starts with Size tokens, and gains Refill at each
// multiple of Every. A Refill of 0 fills it; an Every of 0 is a minute.
type Bucket struct {
	Size   int           `yaml:"size"`
	Refill int           `yaml:"refill"`
	Every  time.Duration `yaml:"every"`
}

// Preemption is which writes displace the deletes that run in their scale set.
type Preemption string

// The writes that can displace a delete.
const (
	PreemptNever      Preemption = "never"
	PreemptByPut      Preemption = "byPut"
	PreemptByAnyWrite Preemption = "byAnyWrite"
)

// Client is the layer between the provider and Azure.
type Client string

// The clients.
const (
	SDK     Client = "sdk"
	Instant Client = "instant"
)

// CapacityDrops is when a delete lowers the capacity.
type CapacityDrops string

// The moments at which a delete can lower the capacity.
const (
	OnCompletion CapacityDrops = "onCompletion"
	OnAccept     CapacityDrops = "onAccept"
)

// Pool is a node group and the scale set behind it.
type Pool struct {
	Name string `yaml:"name"`
	Min  int    `yaml:"min"`
	Max  int    `yaml:"max"`
	// VMs run at the start, with Ready nodes. FailedVMs come on top of them.
	VMs              int            `yaml:"vms"`
	FailedVMs        int            `yaml:"failedVMs"`
	CPU              MilliCPU       `yaml:"cpu"`
	Memory           Bytes          `yaml:"memory"`
	MaxPods          int            `yaml:"maxPods"`
	Spot             bool           `yaml:"spot"`
	EvictionPolicy   EvictionPolicy `yaml:"evictionPolicy"`
	Zones            Zones          `yaml:"zones"`
	ScaleInPolicy    ScaleInPolicy  `yaml:"scaleInPolicy"`
	ExpanderPriority int            `yaml:"expanderPriority"`
}

// NewPool returns an empty pool of the default machines.
func NewPool(name string) Pool {
	return Pool{Name: name, CPU: 4000, Memory: 16 << 30, MaxPods: 110, EvictionPolicy: EvictDelete, ScaleInPolicy: ScaleInDefault}
}

// Zones are the availability zones of a pool, by number.
type Zones []int

// MaxZone is the highest number of a zone.
const MaxZone = 9

// EvictionPolicy is what becomes of an evicted Spot VM.
type EvictionPolicy string

// The eviction policies.
const (
	EvictDelete     EvictionPolicy = "Delete"
	EvictDeallocate EvictionPolicy = "Deallocate"
)

// ScaleInPolicy is how Azure picks the VMs that a lower capacity removes.
type ScaleInPolicy string

// The scale-in policies.
const (
	ScaleInDefault  ScaleInPolicy = "Default"
	ScaleInNewestVM ScaleInPolicy = "NewestVM"
	ScaleInOldestVM ScaleInPolicy = "OldestVM"
)
