package release

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSpellForAKS(t *testing.T) {
	for given, want := range map[string]string{
		"scan-interval=1m":                     "scan-interval=60s",
		"scale-down-delay-after-add=0s":        "scale-down-delay-after-add=0m",
		"max-node-provision-time=1h30m":        "max-node-provision-time=90m",
		"max-scale-down-parallelism=3":         "max-empty-bulk-delete=3",
		"scale-down-utilization-threshold=.60": "scale-down-utilization-threshold=0.6",
		"max-total-unready-percentage=45":      "max-total-unready-percentage=45",
		"--balance-similar-node-groups=":       "balance-similar-node-groups=true",
		"expander=Priority":                    "expander=priority",
	} {
		flag, value, _ := strings.Cut(given, "=")
		got, err := SpellForAKS(flag, value)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for given, want := range map[string]string{
		"scale-down-delay-after-failure=30s": "whole minutes",
		"scan-interval=1500ms":               "whole seconds",
		"max-total-unready-percentage=4.5":   "whole number",
		"expander=priority,random":           "one of",
		"expander=least-nodes":               "one of",
		"max-inactivity=1h":                  "has no max-inactivity",
		"v=4":                                "has no v",
		"scan-interval=soon":                 "with its unit",
	} {
		flag, value, _ := strings.Cut(given, "=")
		_, err := SpellForAKS(flag, value)
		assert.ErrorContains(t, err, want, given)
	}
}

func TestFlagOfAKSKey(t *testing.T) {
	for _, c := range []struct{ release, key, want string }{
		{"1.28.6", "scaleDownDelayAfterAdd", "scale-down-delay-after-add"},
		{"1.28.6", "skip_nodes_with_system_pods", "skip-nodes-with-system-pods"},
		{"1.32.7", "maxEmptyBulkDelete", "max-empty-bulk-delete"},
		{"1.33.0", "maxEmptyBulkDelete", "max-scale-down-parallelism"},
		{"1.33.0", "nothing", ""},
	} {
		flag, ok := mustLookup(t, c.release).FlagOfAKSKey(c.key)
		assert.Equal(t, c.want, flag)
		assert.Equal(t, c.want != "", ok)
	}
}
