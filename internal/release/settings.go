// Package release is the release table: what each upstream tag of the
// cluster-autoscaler does, which flags and config keys it has, and their
// defaults. Logic asks for a behaviour by name and never compares versions.
//
// The table is the struct tags of Behaviors, Flags and Config. The tag "in"
// lists the releases that have the field, as "1.30.3", "1.28.0-1.28.6",
// "1.29.5-1.29" (to the end of that line), "-1.30.2" or "1.35.2-". Without it,
// all have it. A behaviour with the tag "patch" belongs to that candidate fix.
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
	ClientBehaviors
}
