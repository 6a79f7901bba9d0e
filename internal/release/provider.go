package release

// ProviderBehaviors are the ways in which the scale-set provider differs between releases.
type ProviderBehaviors struct{}
