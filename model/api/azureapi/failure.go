package azureapi

import (
	"fmt"
	"time"
)

// Failure is a failed call or operation.
type Failure struct {
	// Status is the HTTP status. It is 0 for a failed operation, for a broken
	// connection, and for a call that the client refused itself.
	Status     int
	Code       string
	Message    string
	RetryAfter time.Duration
	// Target is what the error is about: a field, an instance id, or the policy
	// that throttled the call.
	Target string
}

// Codes and texts that clients act on.
const (
	CodeTimeout          = "Timeout"
	CodePollingTimeout   = "PollingTimeout"
	CodePreempted        = "OperationPreempted"
	CodeNotAllowed       = "OperationNotAllowed"
	CodeInvalidParameter = "InvalidParameter"
	CodeTooManyRequests  = "TooManyRequests"
	CodeResourceNotFound = "ResourceNotFound"

	MessagePreempted = "Operation execution has been preempted by a more recent operation"
)

func (f *Failure) Error() string {
	return fmt.Sprintf("status %d, code %q: %s", f.Status, f.Code, f.Message)
}
