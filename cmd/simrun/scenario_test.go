package main

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAReleaseOnTheCommandLineOutranksAnUnusableOne(t *testing.T) {
	for _, section := range []string{
		"autoscaler: {release: 1.99.0}",
		"autoscaler: {release: 1.19.1}", // not modelled for scale sets
		"variants: [{name: v, set: {autoscaler.release: next}}]",
	} {
		_, _, status := simrun(t, tinyScenario+section, "run", "-")
		assert.Equal(t, exitBadInput, status, section)
		for _, flag := range []string{"--release=1.30.3", "--set=autoscaler.release=1.30.3"} {
			stdout, stderr, _ := simrun(t, tinyScenario+section, "run", "-", "--json", flag)
			assert.Contains(t, stdout, `"release": "1.30.3"`, "%s with %s: %s", section, flag, stderr)
		}
	}
}

func TestEveryReleaseThatAHintOffersIsTaken(t *testing.T) {
	version := regexp.MustCompile(`1\.\d+\.\d+`)
	for provider, own := range map[string]string{"vmss": "1.31", "agentPool": "1.3.9", "clusterAPI": "1.31"} {
		file := tinyScenario + "autoscaler: {provider: " + provider + ", release: " + own + "}"
		for _, unknown := range []string{"1.2", "1.20", "1.99", "latest"} {
			for _, command := range [][]string{{"run", "-", "--release"}, {"compare", "-", "--releases"}} {
				_, hint, _ := simrun(t, file, append(command, unknown)...)
				offered := version.FindAllString(hint, -1)
				require.NotEmpty(t, offered, hint)
				for _, name := range offered {
					_, stderr, status := simrun(t, file, "run", "-", "--release", name)
					assert.Equal(t, exitExpected, status, "%s\n%s", hint, stderr)
				}
			}
		}
	}
}

func TestAHintOffersOnlyEffectsThatTheCallHas(t *testing.T) {
	_, stderr, _ := simrun(t, tinyScenario+"faults: [{api: poll, effect: fial}]", "run", "-")
	assert.Contains(t, stderr, `"fial" is not modelled for poll; choose from reject, reset, slow, hang`)
}
