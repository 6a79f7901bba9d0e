package release

// ClientBehaviors are the ways in which the Azure client under the provider differs between releases.
type ClientBehaviors struct{}
