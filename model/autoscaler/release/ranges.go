package release

// namedRanges are the sets of releases that got one upstream change, which several behaviours,
// flags or keys came with. An "in" tag takes such a name in place of the list.
var namedRanges = map[string]string{
	// The scale-set provider was reworked, and its config came to embed that of cloud-provider-azure.
	"providerRework": "1.28.7 1.29.5 1.30.3-",
	// What the provider of 1.30.0 had gained, which the older minors got with that rework.
	"provider130": "1.28.7 1.29.5-",
	// The provider got strictCacheUpdates, and a key that turns fast delete on.
	"strictCache": "1.30.4-1.30 1.31.2-",
	// The provider implements ForceDeleteNodes, and the main loop has a flag to call it.
	"forceDeleteNodes": "1.31.5 1.32.3-1.32 1.33.1-",
	// A delete no longer takes the size below zero.
	"negativeSizeFix": "1.33.5-1.33 1.34.4-1.34 1.35.2-",
	// All but the four that parse the command line before they define the flags of leader election.
	"leaderElectFlags": "-1.26.4 1.26.6-1.27.3 1.27.5-1.28.0 1.28.2-1.31 1.32.1-",
	// The library under the Azure client.
	"autorest": "-1.34",
	"azcore":   "1.35.0-",
}
