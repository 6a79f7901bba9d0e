package serve

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/realcode/stage"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/kube/apiserver"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

func TestOnlyLoopbackIsAnAddress(t *testing.T) {
	for given, want := range map[string]string{
		"127.0.0.1:8443": "127.0.0.1:8443", "LocalHost:0": "127.0.0.1:0", "[::1]:1": "[::1]:1", "[::ffff:127.0.0.2]:1": "127.0.0.2:1",
	} {
		addr, err := loopback(given)
		require.NoError(t, err)
		assert.Equal(t, want, addr.String())
	}
	for _, given := range []string{"", ":8443", "0.0.0.0:1", "[::]:1", "192.0.2.1:1", "localhost.invalid:1", "127.0.0.1", "127.0.0.1:65536", "[::1%lo]:1"} {
		_, err := loopback(given)
		assert.ErrorContains(t, err, "must be a loopback address", given)
	}
}

func TestTheWorldFollowsTheClockPastTheScenariosEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, err := scenarios.Parse("",
			[]byte("duration: 10s\npools: [{name: a, max: 9, vms: 3}]\nevents: [{at: 5s, do: restart}]"))
		require.NoError(t, err)
		var logged []time.Duration
		server := &Server{logLine: func(at time.Duration, _ string) { logged = append(logged, at) }}
		w, err := replay.Build(s, replay.Options{Controller: server.newClient})
		require.NoError(t, err)
		server.world = w
		live := stage.New(w, sim.Never, apiserver.Config{})
		capacityAfter := func(d time.Duration) (n int) {
			time.Sleep(d)
			require.NoError(t, live.Turn(t.Context(), func() { n = w.Cloud.Peek(0).Capacity }))
			return n
		}
		require.NoError(t, live.Turn(t.Context(), func() {
			w.Cloud.DeleteInstances(0, []int32{1}, false, history.Ref{})
		}))
		assert.Equal(t, 3, capacityAfter(59*time.Second))
		assert.Equal(t, 2, capacityAfter(time.Second))
		assert.Equal(t, []time.Duration{5 * time.Second}, logged, "the restart is not passed over in silence")
	})
}

func TestNewBoundsApplyOnceTheClientCanKnowThem(t *testing.T) {
	const file = "duration: 9s\npools: [{name: a, min: 1, max: 9}]\nevents: [{at: 5s, do: setBounds, min: 3, max: 12}]"
	s, err := scenarios.Parse("", []byte(file))
	require.NoError(t, err)
	var logged string
	server := &Server{logLine: func(_ time.Duration, line string) { logged = line }}
	server.world, err = replay.Build(s, replay.Options{Controller: server.newClient})
	require.NoError(t, err)
	server.world.Engine.RunUntil(6 * time.Second)
	assert.Contains(t, logged, "--nodes=3:12:a")
	assert.Equal(t, 12, server.client.shown.Pools[0].Max)
	assert.Equal(t, 9, s.Pools[0].Max)

	judged := server.world.History.Pools[0].LatestBounds
	server.client.landed(history.ListScaleSets, history.NoPool, azureapi.Reply{})
	server.client.landed(history.ListScaleSets, history.NoPool, azureapi.Reply{Err: &azureapi.Failure{}})
	server.client.landed(history.ListVMs, 0, azureapi.Reply{})
	assert.Equal(t, history.Bounds{Min: 1, Max: 12}, judged())
	server.client.landed(history.ListScaleSets, history.NoPool, azureapi.Reply{})
	assert.Equal(t, history.Bounds{Min: 3, Max: 12}, server.world.History.Pools[0].LatestBounds())
}
