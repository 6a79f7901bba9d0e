package cloudconfig

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
)

func fileFor(t *testing.T, config map[string]string) (file map[string]any) {
	settings, err := release.Resolve("1.36.1", nil, config, nil)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(Provider(settings.Config, "secret"), &file))
	return file
}

func TestSettingsHaveUpstreamsKeysAndTypes(t *testing.T) {
	file := fileFor(t, map[string]string{
		"vmssCacheTTLInSeconds": "15", "strictCacheUpdates": "true", "cloudProviderRateLimitQPS": "0.5",
	})
	assert.Equal(t, 15.0, file["vmssCacheTTL"])
	assert.Equal(t, true, file["strictCacheUpdates"])
	assert.Equal(t, 0.5, file["cloudProviderRateLimitQPS"])
	assert.NotContains(t, file, "enableForceDelete")
}

func TestAScenarioCannotSendAClientElsewhere(t *testing.T) {
	ignored := map[string]string{}
	for _, key := range release.ConfigKeys() {
		if !release.Modelled(key) {
			ignored[key] = "true"
		}
	}
	require.Contains(t, ignored, "useManagedIdentityExtension")
	require.Contains(t, ignored, "tenantId")
	assert.Equal(t, fileFor(t, nil), fileFor(t, ignored))
}
