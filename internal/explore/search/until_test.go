package search

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/replay"
)

func TestAMutantRunsOnOnlyWhileSomethingCanComeOfIt(t *testing.T) {
	const cluster = "duration: 70m\npools: [{name: a, min: 1, max: 2, vms: 1}]\n"
	for world, want := range map[string]time.Duration{
		"workloads: [{replicas: 2, cpu: 3}]": 12 * time.Minute,
		"workloads: [{replicas: 3, cpu: 3}]": 12 * time.Minute, // a pod waits, but the pool is full
		"workloads: [{replicas: 2, cpu: 3}]\nfaults: [{api: setCapacity, effect: reject, status: 403}]": 70 * time.Minute,
		"faults: [{api: kubernetes, effect: refuse, until: 14m}]":                                       17 * time.Minute,
	} {
		s := parse(t, cluster+world)
		h, _, err := judge(s, replay.Options{Until: whileUnsettled(10 * time.Minute)})
		require.NoError(t, err)
		assert.Equal(t, want, h.End, world)
		assert.Equal(t, want, s.Duration, "a finding's file ends where its run did")
	}
}
