package release

// ClientBehaviors are the ways in which the Azure client under the provider differs
// between releases. Up to 1.34 it is cloud-provider-azure's azureclients on autorest,
// and from 1.35.0 on its azclient on azcore. Only azure.client: sdk looks at them.
type ClientBehaviors struct {
	// RetriesUnasked: a call is tried four times, whatever cloudProviderBackoff says,
	// and waits out a short Retry-After (azcore's retryPolicy).
	RetriesUnasked bool `in:"azcore"`
	// TriesTimeOut: each try ends after a minute (GetDefaultAzCoreClientOption).
	TriesTimeOut bool `in:"azcore"`
	// HidesThrottling: only a 429 locks the client out, and becomes an error with no
	// status that is tried again like any other (ThrottlingPolicy).
	HidesThrottling bool `in:"azcore"`
	// DeleteLocksOut: a throttled delete locks writes out too. The older
	// DeleteInstancesAsync obeys a lock-out, but starts none.
	DeleteLocksOut bool `in:"azcore"`
	// PollsAreReads: the requests of a wait share the lock-out and the rate limit of
	// the other reads of scale sets, and the wait's deadline bounds the last of them.
	PollsAreReads bool `in:"azcore"`
	// ForgivesFailedPolls: a wait outlasts three failed polls (WaitForCompletionRef).
	ForgivesFailedPolls bool `in:"autorest"`
	// PollsEveryFiveSeconds: the provider sets a PollingDelay of 5 s, in place of 30 s.
	PollsEveryFiveSeconds bool `in:"1.3"`
	// RateLimitsVMLists: cloudProviderRateLimit also holds for lists of a set's VMs.
	RateLimitsVMLists bool `in:"autorest"`
	// RateLimitHasDefaults: without its keys the rate limit is 1 a second with a burst of 5
	// (InitializeCloudProviderRateLimitConfig). Otherwise it then lets nothing through.
	RateLimitHasDefaults bool `in:"autorest"`
}
