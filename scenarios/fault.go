package scenarios

import "time"

// Fault makes calls of one kind go wrong. The first fault that matches a call wins.
type Fault struct {
	Name   string `yaml:"name"`
	API    API    `yaml:"api"`
	Effect Effect `yaml:"effect"`
	// It applies from From until just before Until; an Until of 0 means for ever.
	From  time.Duration `yaml:"from"`
	Until time.Duration `yaml:"until"`
	// Pool is the only pool that it touches; empty means all.
	Pool        string      `yaml:"pool"`
	Probability Probability `yaml:"probability"`
	// Times is how often it fires at most; 0 means no limit.
	Times int `yaml:"times"`

	// Status is nil where the code or the effect decides it. 0 is an error with no status.
	Status     *int          `yaml:"status"`
	Code       string        `yaml:"code"`
	Message    string        `yaml:"message"`
	RetryAfter time.Duration `yaml:"retryAfter"`

	// After is nil where the operation takes its usual time.
	After    *Range  `yaml:"after"`
	Count    int     `yaml:"count"`
	IDs      []int32 `yaml:"ids"`
	Leaves   Leaves  `yaml:"leaves"`
	Capacity int     `yaml:"capacity"`

	// The rest is for faults of the link to the API server.
	Client  string  `yaml:"client"`
	Trigger Trigger `yaml:"trigger"`
	Lasts   Range   `yaml:"lasts"`
}

// NewFault returns a fault that always fires.
func NewFault(api API, effect Effect) Fault {
	return Fault{API: api, Effect: effect, Probability: Always}
}

// Probability is a chance, in millionths.
type Probability int32

// Always is the probability 1.
const Always Probability = 1_000_000

// API is a kind of call.
type API string

// The kinds of call.
const (
	ListScaleSets   API = "listScaleSets"
	GetScaleSet     API = "getScaleSet"
	ListVMs         API = "listVMs"
	SetCapacity     API = "setCapacity"
	DeleteInstances API = "deleteInstances"
	Poll            API = "poll"
	KubernetesAPI   API = "kubernetes"
)

// Effect is what a fault does to a call.
type Effect string

// The effects.
const (
	Reject        Effect = "reject"
	LostReply     Effect = "lostReply"
	Fail          Effect = "fail"
	NeverRegister Effect = "neverRegister"
	Slow          Effect = "slow"
	Hang          Effect = "hang"
	Reset         Effect = "reset"
	Preempt       Effect = "preempt"
	Stale         Effect = "stale"
	Wrong         Effect = "wrong"
	Missing       Effect = "missing"
	Refuse        Effect = "refuse"
	Drop          Effect = "drop"
)

// Leaves is what a failed operation leaves behind, where that is not the usual.
type Leaves string

// What a failed operation can leave.
const (
	LeavesNothing   Leaves = "nothing"
	LeavesSurvivors Leaves = "survivors"
	LeavesStopped   Leaves = "stopped"
	LeavesUnseen    Leaves = "unseen"
	LeavesRunning   Leaves = "running"
	LeavesCapacity  Leaves = "capacity"
)

// Trigger is what sets off a cut of the link to the API server.
type Trigger string

// OnScaleOperation is each write that Azure accepts, whoever sent it.
const OnScaleOperation Trigger = "scaleOperation"
