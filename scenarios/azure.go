package scenarios

import "time"

// Azure is how the cloud behaves when no fault applies.
type Azure struct {
	CreateTime      Range         `yaml:"createTime" doc:"How long a new VM takes until it runs."`
	DeleteTime      Range         `yaml:"deleteTime" doc:"How long a delete or a deallocation takes."`
	StartTime       Range         `yaml:"startTime" doc:"How long a deallocated VM takes until it runs again."`
	CallTime        Range         `yaml:"callTime" doc:"The round trip of each request, which lands half-way."`
	Client          Client        `yaml:"client" doc:"The layer under the provider: sdk polls, retries and locks out as the release does, and instant does not."`
	CapacityDrops   CapacityDrops `yaml:"capacityDrops" doc:"When a delete lowers the capacity."`
	QuotaCores      int           `yaml:"quotaCores" doc:"The cores that all pools but the Spot ones may use together." zero:"leave it out for no limit"`
	SpotQuotaCores  int           `yaml:"spotQuotaCores" doc:"The cores that all Spot pools may use together." zero:"leave it out for no limit"`
	SpotSharesQuota bool          `yaml:"spotSharesQuota" doc:"Whether Spot pools draw on quotaCores too, as in the recordings, and have no quota of their own."`
	SubnetAddresses int           `yaml:"subnetAddresses" doc:"The VMs that all pools may have together." zero:"leave it out for no limit"`
	Throttling      Throttling    `yaml:"throttling" doc:"Azure's limits on requests: true for the documented ones, or the buckets that differ from them."`

	// The rest is what Azure does not document.

	ListDelay        time.Duration `yaml:"listDelay" doc:"How long a VM that is being created is left out of lists."`
	ForceDeleteTime  *Range        `yaml:"forceDeleteTime" doc:"How long a forced delete takes, if not deleteTime."`
	SurvivorsCount   bool          `yaml:"survivorsCount" doc:"Whether a VM whose delete failed counts in the capacity."`
	RejectUnknownIDs bool          `yaml:"rejectUnknownIDs" doc:"Whether a delete that names a VM that is not listed is refused."`
	UnhealthyFirst   bool          `yaml:"unhealthyFirst" doc:"Whether a lower capacity removes the VMs that do not work before any that do."`
	DeletesMoveETag  bool          `yaml:"deletesMoveETag" doc:"Whether a delete or an eviction changes the ETag, as a PUT does."`
	Preemption       Preemption    `yaml:"preemption" doc:"Which writes displace the deletes that run in their scale set."`
	FinishPreempted  bool          `yaml:"finishPreempted" doc:"Whether the VMs of a displaced delete go all the same."`
	PutRetryAfter    time.Duration `yaml:"putRetryAfter" doc:"The Retry-After on the reply to a PUT, which delays its first poll; 0s sends none."`
	PollRetryAfter   time.Duration `yaml:"pollRetryAfter" doc:"The Retry-After on the reply to a poll, which sets the time until the next; 0s sends none."`
	PageSize         int           `yaml:"pageSize" doc:"The entries on each page of a list over HTTP." zero:"leave it out for one page"`
}

func defaultAzure() Azure {
	return Azure{
		CreateTime:      Exactly(90 * time.Second),
		DeleteTime:      Exactly(60 * time.Second),
		StartTime:       Exactly(60 * time.Second),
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
	Enabled    bool   `yaml:"enabled" doc:"Whether requests are throttled at all."`
	Reads      Bucket `yaml:"reads" doc:"Resource Manager's bucket for the reads and polls of the autoscaler's identity."`
	Writes     Bucket `yaml:"writes" doc:"Resource Manager's bucket for the writes of the autoscaler's identity."`
	Lists      Bucket `yaml:"lists" doc:"The subscription's bucket for lists of scale sets and of their VMs."`
	Gets       Bucket `yaml:"gets" doc:"The subscription's bucket for reads of one scale set."`
	Puts       Bucket `yaml:"puts" doc:"The subscription's bucket for PUTs."`
	Deletes    Bucket `yaml:"deletes" doc:"The subscription's bucket for deletes, which take a token for each VM."`
	Polls      Bucket `yaml:"polls" doc:"The subscription's bucket for polls."`
	GetsPerSet Bucket `yaml:"getsPerSet" doc:"Each scale set's own bucket for reads of it."`
	PutsPerSet Bucket `yaml:"putsPerSet" doc:"Each scale set's own bucket for PUTs."`
}

// Bucket is a token bucket. It starts with Size tokens, and gains Refill at each
// multiple of Every. A Refill of 0 fills it; an Every of 0 is a minute.
type Bucket struct {
	Size   int           `yaml:"size" doc:"The tokens that the bucket starts with, and holds at most." zero:"leave the bucket out for the documented one, or reject the calls with a fault"`
	Refill int           `yaml:"refill" doc:"The tokens that it gains each time, if not all." zero:"leave it out to fill the bucket each time"`
	Every  time.Duration `yaml:"every" doc:"The time between refills, if not a minute." zero:"leave it out for a minute"`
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
	Name                string            `yaml:"name" doc:"The name of the node group and its scale set."`
	Min                 int               `yaml:"min" doc:"The node group's minimum size."`
	Max                 int               `yaml:"max" doc:"The node group's maximum size."`
	VMs                 int               `yaml:"vms" doc:"The VMs that run at the start, with Ready nodes."`
	FailedVMs           int               `yaml:"failedVMs" doc:"The VMs that have failed at the start, on top of vms."`
	DeallocatedVMs      int               `yaml:"deallocatedVMs" doc:"In Deallocate mode: the VMs that are parked at the start, on top of vms."`
	ScaleDownMode       ScaleDownMode     `yaml:"scaleDownMode" doc:"On managed AKS: whether a scale-down deletes a VM or parks it."`
	VMSize              string            `yaml:"vmSize" doc:"The size of its VMs, such as Standard_D4s_v3. cpu, memory and gpus follow from it, unless they are given."`
	CPU                 MilliCPU          `yaml:"cpu" doc:"The allocatable CPU of a node. Without a vmSize it is, rounded up, also the cores of quota that its VM takes."`
	Memory              Bytes             `yaml:"memory" doc:"The allocatable memory of a node."`
	MaxPods             int               `yaml:"maxPods" doc:"The pod slots of a node."`
	GPUs                int               `yaml:"gpus" doc:"The allocatable GPUs of a node."`
	GPUTime             time.Duration     `yaml:"gpuTime" doc:"How long a new node is Ready before it has its GPUs."`
	Labels              map[string]string `yaml:"labels" doc:"The labels of its nodes, besides the usual ones."`
	Taints              []Taint           `yaml:"taints" doc:"The taints of its nodes, as key=value:NoSchedule."`
	Tags                map[string]string `yaml:"tags" doc:"The tags of its scale set, from which the autoscaler guesses what a node of an empty pool is like."`
	Price               *float64          `yaml:"price" doc:"What one VM costs for an hour. With no prices, the cost is in core-hours."`
	Spot                bool              `yaml:"spot" doc:"Whether the VMs are Spot VMs."`
	EvictionPolicy      EvictionPolicy    `yaml:"evictionPolicy" doc:"What becomes of an evicted Spot VM."`
	Zones               Zones             `yaml:"zones" doc:"The availability zones over which the VMs are spread."`
	ScaleInPolicy       ScaleInPolicy     `yaml:"scaleInPolicy" doc:"How Azure picks the VMs that a lower capacity removes."`
	ExpanderPriority    int               `yaml:"expanderPriority" doc:"The pool's rank for the priority expander; the highest wins."`
	CapacityAnnotations bool              `yaml:"capacityAnnotations" doc:"For clusterAPI: the MachineDeployment states its CPU and memory, so that it needs no node as a template."`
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
