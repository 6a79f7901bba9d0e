package scenarios

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAKeyThatCanHaveNoEffectGetsAWarning(t *testing.T) {
	const (
		regular    = "pools: [{max: 3}]\n"
		spot       = "pools: [{max: 3, spot: true}]\n"
		ranked     = "pools: [{max: 3, expanderPriority: 5}]\n"
		annotated  = "pools: [{max: 3, capacityAnnotations: true}]\n"
		clusterAPI = "autoscaler: {provider: clusterAPI}\n"
	)
	for _, c := range []struct{ want, ignored, effective string }{
		{"azure.quotaCores is ignored", spot + "azure: {quotaCores: 8}", regular + "azure: {quotaCores: 8}"},
		{"azure.spotQuotaCores is ignored", regular + "azure: {spotQuotaCores: 8}", spot + "azure: {spotQuotaCores: 8}"},
		{"azure.pageSize matters only", regular + "azure: {pageSize: 8}", regular},
		{
			"azure.finishPreempted is ignored",
			regular + "azure: {finishPreempted: true}", regular + "azure: {finishPreempted: true, preemption: byPut}",
		},
		{
			"azure.putRetryAfter is ignored",
			regular + "azure: {putRetryAfter: 1m, client: instant}", regular + "azure: {putRetryAfter: 1m}",
		},
		{
			"azure.throttling is ignored",
			regular + "azure: {throttling: {enabled: false, puts: {size: 1}}}", regular +
				"azure: {throttling: {puts: {size: 1}}}",
		},
		{"azure.callTime is ignored", regular + clusterAPI + "azure: {callTime: 1s}", regular + "azure: {callTime: 1s}"},
		{
			"apiOutside is ignored", regular + "kubernetes: {mesh: {apiOutside: false}}",
			regular + "kubernetes: {mesh: {apiOutside: false, sidecars: [{name: autoscaler}]}}",
		},
		{"expanderPriority is ignored", ranked, ranked + "autoscaler: {flags: {expander: priority}}"},
		{
			"capacityAnnotations is ignored",
			annotated + "autoscaler: {provider: clusterAPI, release: 1.19.1}", annotated + clusterAPI,
		},
		{
			"faults[0]: it never applies", regular + "faults: [{api: poll, effect: hang}]\nazure: {client: instant}",
			regular + "faults: [{api: poll, effect: hang}]",
		},
		{
			"faults[0]: it never applies", regular + clusterAPI + "faults: [{api: listVMs, effect: hang}]",
			regular + clusterAPI + "faults: [{api: setCapacity, effect: hang}]",
		},
	} {
		t.Run(c.want, func(t *testing.T) {
			if warnings := parse(t, "duration: 1h\n"+c.ignored).Warnings(); assert.Len(t, warnings, 1) {
				assert.Contains(t, warnings[0], c.want)
			}
			assert.Empty(t, parse(t, "duration: 1h\n"+c.effective).Warnings())
		})
	}
}
