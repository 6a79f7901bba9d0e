package azureapi

import (
	"regexp"
	"strconv"
)

// Where the scale sets are, for clients that speak ARM's protocol.
const (
	Subscription = "00000000-0000-0000-0000-000000000000"
	// ResourceGroup is in lower case, as provider IDs have it.
	ResourceGroup = "sim-rg"
	Location      = "eastus"
	// Tenant is the only one for which MSAL does not ask a public host about the authority.
	Tenant = "adfs"
	// ScaleSets is the path that lists them.
	ScaleSets = "/subscriptions/" + Subscription + "/resourceGroups/" + ResourceGroup +
		"/providers/Microsoft.Compute/virtualMachineScaleSets"
)

var scaleSetName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,63}$`)

// IsScaleSetName reports whether Azure allows the name.
func IsScaleSetName(name string) bool { return scaleSetName.MatchString(name) }

// ScaleSetID returns the resource ID of a scale set.
func ScaleSetID(name string) string { return ScaleSets + "/" + name }

// InstanceID returns the resource ID of a VM of a scale set.
func InstanceID(scaleSet string, id int32) string {
	return ScaleSetID(scaleSet) + "/virtualMachines/" + strconv.Itoa(int(id))
}
