package azureapi

import (
	"time"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/sim"
)

// Reply tells a transport how to deliver Azure's answer to one request. Whatever
// the request changes has changed by then. The zero Reply is a success, at once.
type Reply struct {
	// Err is nil on success. If it has no status there is no reply either: the
	// connection breaks. Nobody may write to it.
	Err *Failure
	// Delay is how long the reply is held back: sim.Never if it does not come.
	Delay time.Duration
	// Cause names the request's Call or BadRead, or else the fault that delays it.
	Cause history.Ref
}

// Progress is how far an operation has come.
type Progress struct {
	Ended bool
	// Err is nil unless it ended badly. With CodePreempted, Azure calls it canceled.
	Err *Failure
	// ETag is the scale set's at the end of a PUT that succeeded.
	ETag ETag
	// RetryAfter is how long Azure asks the caller to wait before the next poll.
	RetryAfter time.Duration
}

// Watch is an operation as seen without asking Azure.
type Watch struct {
	Progress
	Pool int
	API  history.API
	// Due is when it ends at the latest, and Done is raised when it does.
	Due  time.Duration
	Done sim.Signal
}

// Budget is how many more requests a throttling policy allows now.
type Budget struct {
	// Policy is PolicyReads or PolicyWrites, or else the name of one of Compute's.
	Policy string
	Left   int
}

// Resource Manager's own throttling policies.
const (
	PolicyReads  = "subscription-reads"
	PolicyWrites = "subscription-writes"
)
