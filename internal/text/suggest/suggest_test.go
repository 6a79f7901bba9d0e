package suggest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNearest(t *testing.T) {
	valid := []string{
		"min", "max", "maxPods", "failedVMs", "vms", "scale-down-unneeded-time", "scale-down-unready-time",
	}
	for typed, want := range map[string]string{
		"mni":                      "min",
		"max_pods":                 "maxPods",
		"MAXPOD":                   "maxPods",
		"vm":                       "vms",
		"scaleDownUneededTime":     "scale-down-unneeded-time",
		"unready-time":             "scale-down-unready-time",
		"mix":                      "min", // as near as "max", and earlier
		"zebra":                    "",
		"x":                        "",
		"":                         "",
		strings.Repeat("min", 999): "",
	} {
		assert.Equal(t, want, Nearest(typed, valid), typed)
	}
}

func TestHint(t *testing.T) {
	assert.Equal(t, `; did you mean "pools"?`, Hint("pool", []string{"pools"}))
	assert.Empty(t, Hint("pool", []string{"duration"}))
}
