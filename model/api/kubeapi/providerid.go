package kubeapi

import (
	"strconv"
	"strings"
)

// ProviderID returns the provider ID of a pool's VM. The prefix is its
// beginning, up to the resource group.
func ProviderID(prefix, pool string, id int32) string {
	return prefix + "/providers/Microsoft.Compute/virtualMachines/" + pool + "-" + strconv.Itoa(int(id))
}

// VMOf returns the VM that the last segment of a provider ID names, or -1.
func VMOf(providerID string) int32 {
	id, err := strconv.ParseInt(providerID[strings.LastIndexByte(providerID, '-')+1:], 10, 32)
	if err != nil {
		return -1
	}
	return int32(id)
}
