package cloudprovider

// Machines is a Group of single machines and not a scale set. A machine's
// provider ID is a string that its node may spell differently.
type Machines interface {
	Group
	// ProviderID returns the ID with which Nodes lists the instance.
	ProviderID(id int32) string
	// OwnsNode reports whether NodeGroupForNode finds this group for a node's ID.
	OwnsNode(providerID string) bool
	// HasTemplate reports whether TemplateNodeInfo is implemented for the group.
	HasTemplate() bool
	// Exists reports whether NodeGroups lists the group at all.
	Exists() bool
}
