package release

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRedact(t *testing.T) {
	for change, want := range map[string]string{
		"autoscaler.config.aadClientSecret=a,b}":                        "autoscaler.config.aadClientSecret=omitted",
		`autoscaler.config={tenantID: "a,\"b", vmssCacheTTL: 5}`:        "autoscaler.config={tenantID: omitted, vmssCacheTTL: 5}",
		`autoscaler={config: {"aadClientId":'a', "subscriptionId": b}}`: `autoscaler={config: {"aadClientId":omitted, "subscriptionId": omitted}}`,
		"autoscaler.config.vmssCacheTTL=5":                              "autoscaler.config.vmssCacheTTL=5",
		"autoscaler.flags.scan-interval=5s":                             "autoscaler.flags.scan-interval=5s",
		"about=tenantId: unknown":                                       "about=tenantId: unknown",
	} {
		assert.Equal(t, want, Redact(change))
	}
}
