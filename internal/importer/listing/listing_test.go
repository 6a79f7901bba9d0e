package listing

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/scenarios"
)

const sample = `{"apiVersion": "v1", "items": [
    {"kind": "Node", "metadata": {"name": "n", "labels": {"agentpool": "a", "topology.kubernetes.io/zone": "x-1"}},
        "spec": {"taints": [{"key": "k", "effect": "NoSchedule"}]}, "status": {"allocatable": {"cpu": "4"}}},
    {"kind": "Pod", "metadata": {"name": "p", "labels": {"a": "b"}}, "spec": {"nodeName": "n",
        "tolerations": [{"key": "k"}], "nodeSelector": {"topology.kubernetes.io/zone": "x-1"},
        "containers": [{"resources": {"requests": {"cpu": "1"}}}]}},
    {"kind": "ConfigMap", "data": {"a": "  b"}},
    {"kind": "PodDisruptionBudget", "spec": {"selector": {"matchLabels": {"a": "b"}}, "minAvailable": "50%"}}
], "kind": "List"}`

func TestTheStreamMayComeInAnyPieces(t *testing.T) {
	var l Listing
	var others []string
	require.NoError(t, l.Read(0, iotest.OneByteReader(strings.NewReader(sample+"\n"+sample)), func(object []byte) error {
		others = append(others, string(object))
		return nil
	}))
	const other = `{"kind": "ConfigMap", "data": {"a": "  b"}}`
	require.Equal(t, []string{other, other}, others)
	require.Equal(t, 1, l.Pools()[0].Count, "an object that comes twice counts once")
}

// Whatever is handed on is a whole value, and whatever is read makes workloads.
func FuzzRead(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		var l Listing
		if l.Read(0, strings.NewReader(text), func(object []byte) error {
			require.True(t, json.Valid(object), "%q", object)
			return nil
		}) != nil {
			return
		}
		var targets []Target
		for _, p := range l.Pools() {
			pool := &scenarios.Pool{Name: p.Name, Taints: p.Taints}
			targets = append(targets, Target{Pool: pool, AllLabels: p.Labels, Nodes: p})
		}
		workloads, _ := l.Workloads(targets, func(string) bool { return true })
		for _, w := range workloads {
			require.NotEmpty(t, w.Name)
		}
	})
}
