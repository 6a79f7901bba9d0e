package release

// names are options that the same releases have, divided by white space.
type names struct{ in, list string }

// irrelevantFlags are upstream's flags that change nothing in the simulated world, which has no
// mirror pods, custom controllers or other clouds, and takes its pools from the scenario.
var irrelevantFlags = []names{
	{"", `address cloud-config cloud-provider cluster-name kubeconfig kubernetes namespace
		node-group-auto-discovery nodes regional write-status-configmap`},
	{"1.3", `gke-api-endpoint`},
	{"1.19.1-", `aws-use-static-instance-list clusterapi-cloud-config-authoritative
		ignore-mirror-pods-utilization max-bulk-soft-taint-time node-deletion-delay-timeout profiling`},
	{"1.26.0-", `debugging-snapshot-enabled emit-per-nodegroup-metrics gce-concurrent-refreshes grpc-expander-cert
		grpc-expander-url max-nodegroup-binpacking-duration record-duplicated-events
		scale-down-simulation-timeout status-config-map-name user-agent`},
	{"1.26.0-1.32", `gce-expander-ephemeral-storage-support`},
	{"1.27.1-", `gce-mig-instances-min-refresh-wait-time kube-client-burst kube-client-qps
		skip-nodes-with-custom-controller-pods`},
	{"1.29.0-", `kube-api-content-type`},
	{"1.30.1-", `enable-provisioning-requests`},
	{"1.31.0-", `async-node-groups bulk-mig-instances-listing-enabled max-binpacking-time pod-injection-limit`},
	{"-1.32", `max-autoprovisioned-node-group-count node-autoprovisioning-enabled`},
	{"1.32.0-", `check-capacity-batch-processing check-capacity-provisioning-request-batch-timebox
		check-capacity-provisioning-request-max-batch-size enable-dynamic-resource-allocation
		provisioning-request-initial-backoff-time provisioning-request-max-backoff-cache-size
		provisioning-request-max-backoff-time`},
	{"1.32.0", `lease-resource-name`},
	{"1.33.0-", `check-capacity-processor-instance cluster-snapshot-parallelism`},
	{"1.34.0-", `capacity-buffer-controller-enabled`},
	{"1.35.0-", `enable-csi-node-aware-scheduling max-node-skip-eval-time-tracker-enabled
		node-removal-latency-tracking-enabled predicate-parallelism`},
	{"1.36.0-", `capacity-buffer-pod-dry-run-enabled scaleup-simulation-for-skipped-node-groups-enabled`},
	// Those of klog and component-base vary with the library's version, so every release takes them all.
	{"", `add-dir-header alsologtostderr alsologtostderrthreshold feature-gates leader-elect-resource-lock
		leader-elect-resource-name leader-elect-resource-namespace legacy-stderr-threshold-behavior
		log-backtrace-at log-dir log-file log-file-max-size log-flush-frequency log-json-info-buffer-size
		log-json-split-stream log-text-info-buffer-size log-text-split-stream logging-format logtostderr
		one-output skip-headers skip-log-headers stderrthreshold v vmodule`},
}

// unmodelledFlags could change a result, but the model runs as with the default, given after "=".
var unmodelledFlags = []names{
	{"", `estimator=binpacking scale-down-candidates-pool-min-count=50 scale-down-candidates-pool-ratio=0.1`},
	{"1.28.0-", `scheduler-config-file`},
	{"1.29.0-", `bypassed-scheduler-names`},
	{"1.31.0-", `enable-proactive-scaleup=false`},
	{"1.34.0-", `capacity-buffer-pod-injection-enabled=false`},
	{"1.35.0-", `allowed-scheduler-names scale-from-unschedulable=false`},
	{"1.36.0-", `capacity-quotas-enabled=false fastpath-binpacking-enabled=false`},
}

// irrelevantKeys are the keys of azure.json that name, authenticate, or serve other programs that read the file.
var irrelevantKeys = []names{
	{"", `aadClientCertPassword aadClientCertPath aadClientId aadClientSecret aadFederatedTokenFile
		aadMSIDataPlaneIdentityPath armBaseURLForAPClient attachDetachDiskRateLimit authMethod
		auxiliaryTokenProvider availabilitySetNodesCacheTTLInSeconds availabilitySetRateLimit
		availabilitySetsCacheTTLInSeconds cloud cloudConfigKey cloudConfigType cloudProviderBackoffMode
		clusterName clusterResourceGroup clusterServiceLoadBalancerHealthProbeMode
		clusterServiceSharedLoadBalancerHealthProbePath clusterServiceSharedLoadBalancerHealthProbePort
		containerServiceRateLimit deployment deploymentParameters deploymentRateLimit disableAPICallCache
		disableAvailabilitySetNodes disableAzureStackCloud disableOutboundSNAT diskRateLimit
		enableDetailedCSEMessage enableMigrateToIPBasedBackendPoolAPI enableMinimumRetryAfter excludeMasterFromStandardLB
		extendedLocationName extendedLocationType hostedResourceGroup hostedResourceProxyURL hostedSubscriptionID
		identitySystem interfaceRateLimit kubernetesServiceRateLimit listVmssVirtualMachinesWithoutInstanceView
		loadBalancerBackendPoolConfigurationType loadBalancerBackendPoolUpdateIntervalInSeconds
		loadBalancerCacheTTLInSeconds loadBalancerName loadBalancerRateLimit loadBalancerResourceGroup
		loadBalancerSku location maxDeploymentsCount maximumLoadBalancerRuleCount
		multipleStandardLoadBalancerConfigurations networkResourceSubscriptionID networkResourceTenantID
		nodeResourceGroup nonVmssUniformNodesCacheTTLInSeconds nsgCacheTTLInSeconds plsCacheTTLInSeconds
		preConfiguredBackendPoolLoadBalancerTypes primaryAvailabilitySetName primaryScaleSetName
		privateDNSRateLimit privateDNSZoneGroupRateLimit privateEndpointRateLimit privateLinkServiceRateLimit
		privateLinkServiceResourceGroup publicIPAddressRateLimit publicIPCacheTTLInSeconds putVMSSVMBatchSize
		resourceGroup resourceManagerEndpoint routeRateLimit routeTableCacheTTLInSeconds routeTableName
		routeTableRateLimit routeTableResourceGroup routeUpdateIntervalInSeconds routeUpdateWaitingInSeconds
		secretName secretNamespace securityGroupName securityGroupRateLimit securityGroupResourceGroup
		snapshotRateLimit storageAccountRateLimit subnetName subnetsRateLimit subscriptionId systemTags tags
		tagsMap tenantId useFederatedWorkloadIdentityExtension useInstanceMetadata useManagedIdentityExtension
		userAgent userAssignedIdentityID useWorkloadIdentityExtension virtualMachineSizesRateLimit
		virtualNetworkRateLimit vmCacheTTLInSeconds vmssFlexCacheTTLInSeconds vmssFlexVMCacheTTLInSeconds vmType
		vnetName vnetResourceGroup`},
}

// unmodelledKeys could change a result, but the model runs as if they were not set.
var unmodelledKeys = []names{
	{"1.19.1-", `virtualMachineRateLimit virtualMachineScaleSetRateLimit`},
	{"1.27.1-", `enableVmssFlex`},
	{sharedConfig, `enableVmssFlexNodes`},
	{"1.30.5-1.30 1.31.3-1.31 1.32.2-", `enableVMsAgentPool`},
}
