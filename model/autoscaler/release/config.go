package release

import (
	"strings"
	"time"
)

// sharedConfig are the releases whose config embeds that of cloud-provider-azure,
// and so also takes its spellings: the "alias" tags.
const sharedConfig = "providerRework"

// Config are the keys of the Azure provider's config file that bear on sizes.
// Times are whole seconds there, and 0 selects the default.
type Config struct {
	ListLife   time.Duration `key:"vmssCacheTTL" default:"60" in:"1.19.1-" env:"AZURE_VMSS_CACHE_TTL" alias:"vmssCacheTTLInSeconds"`
	VMListLife time.Duration `key:"vmssVmsCacheTTL" default:"300" in:"1.19.1-" env:"AZURE_VMSS_VMS_CACHE_TTL" alias:"vmssVirtualMachinesCacheTTLInSeconds"`
	VMJitter   time.Duration `key:"vmssVmsCacheJitter" in:"1.19.1-" env:"AZURE_VMSS_VMS_CACHE_JITTER"`
	// SpotSizeLife is 0 unless the user set it; its default is the provider's business.
	SpotSizeLife  time.Duration `key:"getVmssSizeRefreshPeriod" in:"providerRework" env:"AZURE_GET_VMSS_SIZE_REFRESH_PERIOD"`
	ForceDelete   bool          `key:"enableForceDelete" in:"provider130" env:"AZURE_ENABLE_FORCE_DELETE"`
	Strict        bool          `key:"strictCacheUpdates" in:"strictCache" env:"AZURE_STRICT_CACHE_UPDATES"`
	FastDelete    bool          `key:"enableFastDeleteOnFailedProvisioning" in:"strictCache" env:"AZURE_ENABLE_FAST_DELETE_ON_FAILED_PROVISIONING"`
	ETag          bool          `key:"enableVMSSEtag" in:"1.35.1-" env:"AZURE_ENABLE_VMSS_ETAG"`
	Backoff       bool          `key:"cloudProviderBackoff" in:"1.19.1-" env:"ENABLE_BACKOFF"`
	DynamicSizes  bool          `key:"enableDynamicInstanceList" in:"1.26.0-" env:"AZURE_ENABLE_DYNAMIC_INSTANCE_LIST"`
	PredictLabels bool          `key:"enableLabelPredictionsOnTemplate" default:"true" in:"1.30.5-1.30 1.31.3-1.31 1.32.2-1.32 1.33.1-" env:"AZURE_ENABLE_LABEL_PREDICTIONS_ON_TEMPLATE"`
	RateLimit     bool          `key:"cloudProviderRateLimit" in:"1.19.1-" env:"CLOUD_PROVIDER_RATE_LIMIT"`

	BackoffTries  int           `key:"cloudProviderBackoffRetries" default:"6" in:"1.19.1-" env:"BACKOFF_RETRIES" max:"100"`
	BackoffPause  time.Duration `key:"cloudProviderBackoffDuration" default:"5" in:"1.19.1-" env:"BACKOFF_DURATION"`
	BackoffFactor Decimal       `key:"cloudProviderBackoffExponent" default:"1.5" in:"1.19.1-" env:"BACKOFF_EXPONENT"`
	BackoffJitter Decimal       `key:"cloudProviderBackoffJitter" default:"1" in:"1.19.1-" env:"BACKOFF_JITTER"`
	// The rate limits are 0 unless the user set them; their defaults are the client's business.
	ReadRate   Decimal `key:"cloudProviderRateLimitQPS" in:"1.19.1-" env:"RATE_LIMIT_READ_QPS" max:"1000000"`
	ReadBurst  int     `key:"cloudProviderRateLimitBucket" in:"1.19.1-" env:"RATE_LIMIT_READ_BUCKETS"`
	WriteRate  Decimal `key:"cloudProviderRateLimitQPSWrite" in:"1.19.1-" env:"RATE_LIMIT_WRITE_QPS" max:"1000000"`
	WriteBurst int     `key:"cloudProviderRateLimitBucketWrite" in:"1.19.1-" env:"RATE_LIMIT_WRITE_BUCKETS"`
}

// ReadsBesideFile reports whether the release reads an environment variable even if it
// has a config file. The older ones then read only the rate limits (BuildAzureConfig).
func (r *Release) ReadsBesideFile(variable string) bool {
	return parseSpans(sharedConfig).has(r.version) || strings.Contains(variable, "RATE_LIMIT")
}
