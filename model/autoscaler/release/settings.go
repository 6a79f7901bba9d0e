// Package release is the release table: what each upstream tag of the
// cluster-autoscaler does, which flags and config keys it has, and their
// defaults. Logic asks for a behaviour by name and never compares versions.
//
// A release is a base plus overrides (overrides.go). The upstream tags share one base, and
// their overrides are in the struct tags of Behaviors, Flags and Config:
//
//	in       the releases that have the field, as a list of "1.30.3", "1.31" (the whole line),
//	         "1.28.0-1.28.6", "1.29.5-1.29", "-1.30.2" or "1.35.2-", or a name from
//	         ranges.go; without it, all have it
//	patch    the candidate fixes that turn a behaviour on; without "in", no release has it
//	fork     in place of "in": the releases whose build for AKS has a behaviour
//	flag     the name of a flag
//	key      the name of a config key; "env" is its variable and "alias" its weaker spelling
//	default  a value, then the exceptions: "random;1.33.0-=least-waste"
//	min      the shortest time allowed
//	max      the largest number, or of days, if not the usual one
//	aks      the AKS profile has the flag, in whole seconds ("s"), minutes ("m"), percent ("%") or as it is ("")
//
// Upstream's other flags and keys are listed in ignored.go.
package release

// Settings is a release with a user's flags, config and patches on top: all that
// the autoscaler's logic may ask about.
type Settings struct {
	Release string
	Behaviors
	Flags  Flags
	Config Config
}

// Behaviors are the ways in which releases differ, and candidate fixes.
type Behaviors struct {
	LoopBehaviors
	ProviderBehaviors
	MachineBehaviors
	ClientBehaviors
	ForkBehaviors
}

// The labels of a node with GPUs.
const (
	GPULabel       = "kubernetes.azure.com/accelerator"
	LegacyGPULabel = "accelerator"
)

// GPULabel returns the one that the release looks for.
func (s *Settings) GPULabel() string {
	if s.NewGPULabel {
		return GPULabel
	}
	return LegacyGPULabel
}
