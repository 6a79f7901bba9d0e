package scenarios

import "time"

// Fault makes calls of one kind go wrong. The first fault that matches a call wins.
type Fault struct {
	Name        string        `yaml:"name" doc:"A name for results, and for paths that change the fault."`
	API         API           `yaml:"api" doc:"The kind of call that it touches."`
	Effect      Effect        `yaml:"effect" doc:"What it does to such a call."`
	From        time.Duration `yaml:"from" doc:"It applies from this time on."`
	Until       time.Duration `yaml:"until" doc:"It applies until just before this time." zero:"leave it out for a fault that never ends"`
	Pool        string        `yaml:"pool" doc:"The only pool that it touches."`
	Probability Probability   `yaml:"probability" doc:"The chance that it matches a call, from 0 to 1."`
	Times       int           `yaml:"times" doc:"How often it fires at most." zero:"leave it out for no limit"`

	Status     *int          `yaml:"status" doc:"The HTTP status of the error, if not that of its code; 0 is an error with no status."`
	Code       string        `yaml:"code" doc:"The code of the error; a known one brings its status and message."`
	Message    string        `yaml:"message" doc:"The text of the error, if not that of its code."`
	RetryAfter time.Duration `yaml:"retryAfter" doc:"The Retry-After of the error."`

	After    *Range  `yaml:"after" doc:"How long the operation takes or the read is held back, how old a stale read is, or how long after its trigger a cut begins."`
	Count    int     `yaml:"count" doc:"How many of the write's VMs it affects, highest ids first." zero:"leave it out for all"`
	IDs      []int32 `yaml:"ids" doc:"The only VMs whose removal it affects; it matches no call that removes none of them."`
	Leaves   Leaves  `yaml:"leaves" doc:"What becomes of the VMs, where that is not the usual."`
	Capacity int     `yaml:"capacity" doc:"The capacity that a wrong read gives."`

	// The rest is for faults of the link to the API server.
	Client  string  `yaml:"client" doc:"Whose link to the API server it cuts, if not the autoscaler's."`
	Trigger Trigger `yaml:"trigger" doc:"What sets off each cut."`
	Lasts   Range   `yaml:"lasts" doc:"How long each cut lasts."`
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
	Deallocate      API = "deallocate"
	Start           API = "start"
	Poll            API = "poll"
	KubernetesAPI   API = "kubernetes"
)

// IsWrite reports whether such a call changes a scale set.
func (api API) IsWrite() bool {
	return api == SetCapacity || api == DeleteInstances || api == Deallocate || api == Start
}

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
