package azure

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/scenarios"
)

// The codes that the model raises by itself.
const (
	codeAllocationFailed = "AllocationFailed"
	codeCannotRemove     = "CannotAllocateRemainingVMsInAvailabilitySet"
	codeExecutionError   = "InternalExecutionError"
	codePrecondition     = "PreconditionFailed"
	codeReset            = "ConnectionReset"
	codeSubnetFull       = "SubnetIsFull"
	codeThrottledByARM   = "SubscriptionRequestsThrottled"
)

// Clients match parts of these: "Quota increase", the words before it, and all
// from "not an active" on.
const (
	messageQuota     = "The VMs would mean exceeding approved Total Regional Cores quota. Submit a request for Quota increase."
	messageSpotQuota = "The VMs would mean exceeding approved LowPriorityCores quota. Submit a request for Quota increase."
	messageUnknownID = "An id of the request is not an active Virtual Machine Scale Set VM instanceId."
	messageThrottled = "This subscription has sent too many requests."
)

// A code is an error that Azure is known to give. One that only operations are
// known to end with has the status of a refusal of its kind.
type code struct {
	name    string
	status  int
	message string
}

// codes is searched in order, so the first of each status is that status's default.
var codes = []code{
	{codeReset, 0, "connection reset by peer"},
	{azureapi.CodeInvalidParameter, http.StatusBadRequest, messageUnknownID},
	{codeSubnetFull, http.StatusBadRequest, "The subnet has too few free addresses."},
	{"ExpiredAuthenticationToken", http.StatusUnauthorized, "The access token is no longer valid."},
	{"AuthorizationFailed", http.StatusForbidden, "The caller may not do this here."},
	{azureapi.CodeResourceNotFound, http.StatusNotFound, "The scale set does not exist."},
	{"ResourceGroupNotFound", http.StatusNotFound, "The resource group does not exist."},
	{"ParentResourceNotFound", http.StatusNotFound, "The scale set of these VMs does not exist."},
	{"Conflict", http.StatusConflict, "The request failed due to conflict with a concurrent request."},
	{azureapi.CodeNotAllowed, http.StatusConflict, "The scale set does not allow this operation."},
	{"QuotaExceeded", http.StatusConflict, messageQuota},
	{"SkuNotAvailable", http.StatusConflict, "The VM size is not on offer in this location."},
	{"ScopeLocked", http.StatusConflict, "A lock forbids changes to this resource."},
	{azureapi.CodePreempted, http.StatusConflict, azureapi.MessagePreempted + "."},
	{codeAllocationFailed, http.StatusConflict, "The region has no capacity left for this VM size."},
	{"ZonalAllocationFailed", http.StatusConflict, "The zone has no capacity left for this VM size."},
	{"OverconstrainedAllocationRequest", http.StatusConflict, "The VMs' constraints rule out every host."},
	{"OverconstrainedZonalAllocationRequest", http.StatusConflict, "The VMs' constraints rule out every host of the zone."},
	{codeCannotRemove, http.StatusConflict, "The VM stays, since the remaining ones could not be allocated."},
	{"VMExtensionProvisioningError", http.StatusConflict, "A VM extension reported a failure."},
	{"VMExtensionProvisioningTimeout", http.StatusConflict, "A VM extension did not finish in time."},
	{"VMExtensionHandlerNonTransientError", http.StatusConflict, "The handler of a VM extension failed for good."},
	{"OSProvisioningTimedOut", http.StatusConflict, "The VM's operating system was not ready in time."},
	{"VMStartTimedOut", http.StatusConflict, "The VM did not start in time."},
	{codePrecondition, http.StatusPreconditionFailed, "The scale set has changed since that ETag was read."},
	{azureapi.CodeTooManyRequests, http.StatusTooManyRequests, messageThrottled},
	{codeThrottledByARM, http.StatusTooManyRequests, messageThrottled},
	{"InternalServerError", http.StatusInternalServerError, "The server could not handle the request."},
	{codeExecutionError, http.StatusInternalServerError, "An internal error ended the operation."},
	{"InternalOperationError", http.StatusInternalServerError, "An internal error ended the operation."},
	{"TransientFailure", http.StatusInternalServerError, "A passing fault ended the operation."},
	{"ServiceUnavailable", http.StatusServiceUnavailable, "The service is not available at the moment."},
	{"GatewayTimeout", http.StatusGatewayTimeout, "The resource provider did not answer in time."},
}

// known returns the refusal with that code. A code that is not listed gets status
// 400, which no client tries again.
func known(name string) *azureapi.Failure {
	if i := slices.IndexFunc(codes, func(c code) bool { return c.name == name }); i >= 0 {
		return &azureapi.Failure{Status: codes[i].status, Code: name, Message: codes[i].message}
	}
	return &azureapi.Failure{Status: http.StatusBadRequest, Code: name, Message: "The scenario injected this error."}
}

// Codes lists the error codes that the model knows.
func Codes() []string {
	names := make([]string, len(codes))
	for i, c := range codes {
		names[i] = c.name
	}
	return names
}

func codeOfStatus(status int) string {
	if i := slices.IndexFunc(codes, func(c code) bool { return c.status == status }); i >= 0 {
		return codes[i].name
	}
	return "InjectedFault"
}

// failureOf returns the error that a fault gives. What the scenario leaves open
// follows from the rest, or else from the effect.
func failureOf(f *scenarios.Fault) *azureapi.Failure {
	name, ofOperation := f.Code, f.Effect == scenarios.Fail || f.Effect == scenarios.Preempt
	switch {
	case name != "":
	case f.Effect == scenarios.Preempt:
		name = azureapi.CodePreempted
	case f.Effect == scenarios.Reset:
		name = codeReset
	case f.Effect == scenarios.Missing:
		name = azureapi.CodeResourceNotFound
	case ofOperation && (f.API == scenarios.DeleteInstances || f.API == scenarios.Deallocate):
		name = codeExecutionError
	case ofOperation && f.Leaves == scenarios.LeavesSurvivors:
		name = codeCannotRemove
	case ofOperation:
		name = codeAllocationFailed
	case f.Status != nil:
		name = codeOfStatus(*f.Status)
	case f.RetryAfter > 0:
		name = azureapi.CodeTooManyRequests
	default:
		name = codeOfStatus(http.StatusInternalServerError)
	}
	failure := known(name)
	failure.Message, failure.RetryAfter = cmp.Or(f.Message, failure.Message), f.RetryAfter
	if f.Status != nil {
		failure.Status = *f.Status
	} else if ofOperation || f.Effect == scenarios.Reset {
		failure.Status = 0
	}
	return failure
}
