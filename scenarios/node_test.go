package scenarios

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestResourcesFollowTheVMSize(t *testing.T) {
	s, err := Parse("s.yaml", []byte("duration: 1m\npools: [{name: a, max: 3, vmSize: nc6s_V3, cpu: 4}]"))
	require.NoError(t, err)
	p := s.Pools[0]
	assert.Equal(t, []any{"Standard_NC6s_v3", MilliCPU(4000), Bytes(112 << 30), 1},
		[]any{p.VMSize, p.CPU, p.Memory, p.GPUs})

	again, err := Parse("s.yaml", s.YAML())
	require.NoError(t, err)
	assert.Equal(t, s, again, "a cpu that equals the usual default is still written")

	larger, err := s.With(Change{Path: "pools.a.vmSize", Value: "Standard_NC12s_v3"})
	require.NoError(t, err)
	p = larger.Pools[0]
	assert.Equal(t, []any{MilliCPU(4000), Bytes(224 << 30), 2}, []any{p.CPU, p.Memory, p.GPUs})
}

func TestNodesAndPodsThatAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"pools: [{max: 3, vmSize: Standard_D4s_v9}]":                               "give the pool's cpu and memory",
		"pools: [{max: 3, vmSize: Standard_D4s_v3, cpu: 8}]":                       "8 is more than the 4 of a Standard_D4s_v3",
		"pools: [{max: 3, taints: [team=a]}]":                                      "is not a taint",
		"pools: [{max: 3, price: -1}]":                                             "price: -1 is negative",
		"pools: [{max: 3}]\nworkloads: [{kind: DaemonSet, replicas: 2}]":           "has no meaning for a DaemonSet",
		"pools: [{max: 3}]\nworkloads: [{tolerations: [team=a]}]":                  "give the key alone",
		"pools: [{max: 3}]\nworkloads: [{disruptionBudget: {}}]":                   "either minAvailable or maxUnavailable",
		"pools: [{max: 3}]\nworkloads: [{disruptionBudget: {minAvailable: 101%}}]": "past the limit of 100",
	} {
		_, err := Parse("s.yaml", []byte("duration: 1m\n"+text))
		assert.ErrorContains(t, err, want, text)
	}
}

func TestBudgetsRoundUp(t *testing.T) {
	half := &PodCount{50, true}
	assert.Equal(t, 4, (&DisruptionBudget{MinAvailable: half}).MustStay(7))
	assert.Equal(t, 3, (&DisruptionBudget{MaxUnavailable: half}).MustStay(7))
	assert.Equal(t, 0, (&DisruptionBudget{MaxUnavailable: &PodCount{N: 9}}).MustStay(7))
}

func TestTemplateTags(t *testing.T) {
	taint := Taint{"example.com/my_team", "a", NoSchedule}
	name, value := TaintTag(taint)
	p := Pool{Tags: map[string]string{
		name: value, LabelTag("example.com/my_team"): "a", ResourceTag("cpu"): "3860m", "owner": "b",
		taintTag + "sku": "gpu", optionTag + "scaledownunneededtime": "5",
	}}
	cpu := int64(3860)
	assert.Equal(t, TemplateTags{
		Labels: map[string]string{"example.com/my_team": "a"}, Taints: []Taint{taint}, CPU: &cpu,
		Unread: []string{optionTag + "scaledownunneededtime", taintTag + "sku"},
	}, p.TemplateTags())
}
