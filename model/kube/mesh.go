package kube

import (
	"net/netip"
	"slices"

	"github.com/azscalesim/azscalesim/scenarios"
)

// sidecarBlocks reports whether a sidecar keeps the client from the API server.
// An Istio 1.0 proxy resets what it intercepts and has no route for, and it has
// none to an endpoint outside the cluster (istio/istio#8696).
func sidecarBlocks(mesh *scenarios.Mesh, client string) bool {
	if !mesh.Injection || !mesh.APIOutside {
		return false
	}
	intercepts := func(cidr string) bool {
		return netip.MustParsePrefix(cidr).Contains(netip.MustParseAddr(mesh.APIAddress))
	}
	return slices.ContainsFunc(mesh.Sidecars, func(s scenarios.Sidecar) bool {
		interceptsAPI := len(s.Ranges) == 0 || slices.ContainsFunc(s.Ranges, intercepts)
		return s.Name == client && interceptsAPI
	})
}
