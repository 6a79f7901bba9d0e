package apiserver_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"syscall"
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

type nobody struct{}

func (nobody) Restart(bool, history.Ref)                  {}
func (nobody) SetBounds(int, history.Bounds, history.Ref) {}
func (nobody) Finish()                                    {}

// serve runs a scenario's world with no autoscaler, until the test ends.
func serve(t *testing.T, file string) (client, *replay.World) {
	s, err := scenarios.Parse("", []byte(file))
	require.NoError(t, err)
	w, err := replay.Build(s, replay.Options{Controller: func(*replay.World) replay.Controller { return nobody{} }})
	require.NoError(t, err)
	const url = "http://127.0.0.1:0"
	live := stage.New(w, sim.Never, apiserver.Config{URL: url})
	go func() {
		for live.Step(t.Context(), func() {}) {
		}
	}()
	return client{t, live.Kubernetes, url}, w
}

func inBubble(t *testing.T, file string, test func(client, *replay.World)) {
	synctest.Test(t, func(t *testing.T) { test(serve(t, file)) })
}

func (c client) get(path string) string {
	_, o, _ := c.send("GET", path, "")
	return o.String()
}

func TestProtocol(t *testing.T) {
	inBubble(t, cluster, func(c client, _ *replay.World) { c.holdToProtocol() })
}

func TestWhatTheModelCannotFollowIsRefused(t *testing.T) {
	inBubble(t, cluster, func(c client, _ *replay.World) {
		for _, e := range []struct{ method, path, body, want string }{
			{"PATCH", nodes + "/a000000", `{"metadata": {"labels": {"team": "b"}}}`, "422 Invalid"},
			{"PATCH", nodes + "/a000000", `{"spec": {"taints": null}}`, "422 Invalid"},
			{"PATCH", nodes + "/a000000", `null`, "200 Node a000000 team"},
			{"PATCH", nodes + "/a000000?dryRun=All", `{}`, "400 BadRequest"},
			{"DELETE", nodes + "/a000000", "", "405 MethodNotAllowed"},
			{"POST", pods, `{"metadata": {"name": "mine"}}`, "405 MethodNotAllowed"},
			{"POST", maps, strings.Repeat(" ", 4<<20), "413 RequestEntityTooLarge"},
			{"GET", nodes + "?watch=1&sendInitialEvents=true", "", "422 Invalid"},
			{"GET", "/apis/storage.k8s.io/v1/csinodes", "", "200 "},
			{"GET", "/apis/example.com/v1/widgets", "", "404 NotFound"},
			{"GET", "/", "", "404 NotFound"},
		} {
			status, o, _ := c.send(e.method, e.path, e.body)
			assert.Equal(t, e.want, fmt.Sprint(status, " ", o), "%s %s", e.method, e.path)
		}
		assert.Equal(t, "ERROR Expired", c.watch(nodes+"?watch=1&resourceVersion=999999")())

		c.url = "http://127.0.0.2:0"
		_, err := c.open("GET", nodes, "") //nolint:bodyclose // there is none
		assert.ErrorContains(t, err, "sends nothing on")
	})
}

func TestThePriorityExpanderFindsItsConfig(t *testing.T) {
	const file = "duration: 1m\npools: [{name: a.b, max: 1, expanderPriority: 5}, {name: c, max: 1}]"
	inBubble(t, file, func(c client, _ *replay.World) {
		_, o, _ := c.send("GET", maps+"/cluster-autoscaler-priority-expander", "")
		assert.Equal(t, `0: ["^c$"]`+"\n"+`5: ["^a\\.b$"]`+"\n", o.Data["priorities"])
	})
}

const growing = `
duration: 1h
pools: [{name: a, max: 5, vms: 1}]
workloads: [{name: web, replicas: 1, cpu: 3, terminationTime: 20s}]
events: [{at: 10s, do: scale, replicas: 2}, {at: 20s, do: setCapacity, capacity: 2}]
`

func TestAVMBecomesANodeAndThePodKeepsItsName(t *testing.T) {
	inBubble(t, growing, func(c client, _ *replay.World) {
		next := c.watch(pods + "?watch=1&fieldSelector=spec.nodeName=")
		assert.Equal(t, "ADDED Pod web-00002", next())
		time.Sleep(10 * time.Minute)
		assert.Equal(t, "NodeList a000000 a000001", c.get(nodes))
		assert.Equal(t, "PodList web-00002", c.get(pods+"?fieldSelector=spec.nodeName=a000001"))

		c.send("PATCH", nodes+"/a000001", `{"spec": {"taints": [`+toBeDeleted+`]}}`)
		c.send("POST", pods+"/web-00002/eviction", eviction("web-00002", ""))
		assert.Equal(t, "PodList web-00001 web-00002 web-00003", c.get(pods), "it terminates")
		time.Sleep(time.Minute)
		assert.Equal(t, "PodList web-00003", c.get(pods+"?fieldSelector=spec.nodeName="),
			"the taint keeps its heir off")
		c.send("PATCH", nodes+"/a000001", `{"spec": {"taints": null}}`)
		time.Sleep(time.Second)
		assert.Equal(t, "PodList web-00003", c.get(pods+"?fieldSelector=spec.nodeName=a000001"))
	})
}

func outage(effect string, until time.Duration) string {
	return fmt.Sprintf("%sfaults: [{api: kubernetes, effect: %s, from: 5s, until: %v}]", growing, effect, until)
}

func TestAnOutageBreaksRequestsAndWatches(t *testing.T) {
	for effect, want := range map[string]error{"reset": syscall.ECONNRESET, "refuse": syscall.ECONNREFUSED} {
		inBubble(t, outage(effect, 30*time.Second), func(c client, w *replay.World) {
			assert.Contains(t, c.watch(pods+"?watch=1&fieldSelector=spec.nodeName=")(), want.Error())
			_, err := c.open("GET", nodes, "") //nolint:bodyclose // there is none
			assert.ErrorIs(t, err, want)

			time.Sleep(35 * time.Second)
			c.watch(pods + "?watch=1")
			synctest.Wait()
			i := slices.IndexFunc(w.History.Spans, func(s history.Span) bool { return s.Kind == history.StaleView })
			require.GreaterOrEqual(t, i, 0)
			assert.Equal(t, 35*time.Second, w.History.Spans[i].Until-w.History.Spans[i].At, "until the watch is back")
		})
	}
}

func TestDroppedPacketsComeLateOrNever(t *testing.T) {
	pending := pods + "?watch=1&fieldSelector=spec.nodeName="
	inBubble(t, outage("drop", 30*time.Second), func(c client, _ *replay.World) {
		start := time.Now()
		assert.Equal(t, "ADDED Pod web-00002", c.watch(pending)())
		assert.Equal(t, 30*time.Second, time.Since(start))
	})
	inBubble(t, outage("drop", 5*time.Minute), func(c client, _ *replay.World) {
		start := time.Now()
		assert.Contains(t, c.watch(pending)(), "connection lost")
		assert.Equal(t, 50*time.Second, time.Since(start))

		ctx, cancel := context.WithTimeout(c.t.Context(), 10*time.Second)
		defer cancel()
		req, _ := http.NewRequestWithContext(ctx, http.MethodGet, c.url+nodes, nil)
		_, err := c.transport.RoundTrip(req) //nolint:bodyclose // there is none
		assert.ErrorIs(t, err, context.DeadlineExceeded)

		_, err = c.open("GET", nodes, "") //nolint:bodyclose // there is none
		assert.EqualError(t, err, "dial tcp: i/o timeout", "which client-go does not try again")
	})
}
