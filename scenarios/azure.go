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
	QuotaCores      int `yaml:"quotaCores"`
	SubnetAddresses int `yaml:"subnetAddresses"`
}

func defaultAzure() Azure {
	return Azure{
		CreateTime:    Exactly(90 * time.Second),
		DeleteTime:    Exactly(60 * time.Second),
		Client:        SDK,
		CapacityDrops: OnCompletion,
	}
}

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
