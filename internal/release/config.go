package release

import "time"

// Config are the keys of the Azure provider's config file that bear on sizes.
// Times are whole seconds there, and 0 selects the default.
type Config struct {
	ListLife   time.Duration `key:"vmssCacheTTL" default:"60"`
	VMListLife time.Duration `key:"vmssVmsCacheTTL" default:"300"`
	VMJitter   time.Duration `key:"vmssVmsCacheJitter"`
	// SpotSizeLife is 0 unless the user set it; its default is the provider's business.
	SpotSizeLife time.Duration `key:"getVmssSizeRefreshPeriod" in:"1.28.7 1.29.5 1.30.3-"`
	ForceDelete  bool          `key:"enableForceDelete" in:"1.28.7 1.29.5-"`
	Strict       bool          `key:"strictCacheUpdates" in:"1.30.4-1.30 1.31.2-"`
	FastDelete   bool          `key:"enableFastDeleteOnFailedProvisioning" in:"1.30.4-1.30 1.31.2-"`
	ETag         bool          `key:"enableVMSSEtag" in:"1.35.1-"`
	Backoff      bool          `key:"cloudProviderBackoff"`
	RateLimit    bool          `key:"cloudProviderRateLimit"`
}
