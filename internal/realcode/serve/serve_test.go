package serve

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/realcode/stage"
	"github.com/azscalesim/azscalesim/internal/replay"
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
		s, err := scenarios.Parse("", []byte("duration: 10s\npools: [{name: a, max: 9, vms: 3}]\nevents: [{at: 5s, do: restart}]"))
		require.NoError(t, err)
		var logged []time.Duration
		server := &Server{logLine: func(at time.Duration, _ string) { logged = append(logged, at) }}
		w, err := replay.Build(s, replay.Options{Controller: server.remoteClient})
		require.NoError(t, err)
		server.world = w
		live := stage.New(w, sim.Never, apiserver.Config{})
		capacityAfter := func(d time.Duration) (n int) {
			time.Sleep(d)
			require.NoError(t, live.Turn(t.Context(), func() { n = w.Cloud.Peek(0).Capacity }))
			return n
		}
		require.NoError(t, live.Turn(t.Context(), func() { w.Cloud.DeleteInstances(0, []int32{1}, false, history.Ref{}) }))
		assert.Equal(t, 3, capacityAfter(59*time.Second))
		assert.Equal(t, 2, capacityAfter(time.Second))
		assert.Equal(t, []time.Duration{5 * time.Second}, logged, "the restart is not passed over in silence")
	})
}
