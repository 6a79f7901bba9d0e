package release

import "time"

// Config are the keys of the Azure provider's config file that bear on sizes.
// Times are whole seconds there, and 0 selects the default.
type Config struct {
	ListLife   time.Duration `key:"vmssCacheTTL" default:"60"`
	VMListLife time.Duration `key:"vmssVmsCacheTTL" default:"300"`
	VMJitter   time.Duration `key:"vmssVmsCacheJitter"`
	// SpotSizeLife is 0 unless the user set it; its default is the provider's business.
	SpotSizeLife time.Duration `key:"getVmssSizeRefreshPeriod"`
	ForceDelete  bool          `key:"enableForceDelete"`
	Strict       bool          `key:"strictCacheUpdates"`
	FastDelete   bool          `key:"enableFastDeleteOnFailedProvisioning"`
	ETag         bool          `key:"enableVMSSEtag"`
	Backoff      bool          `key:"cloudProviderBackoff"`
	RateLimit    bool          `key:"cloudProviderRateLimit"`
}
