package simtest_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/simtest"
)

// These types have the shape of upstream's.
type (
	objectMeta struct {
		Name        string
		Annotations map[string]string
	}
	node struct {
		objectMeta
		Spec struct{ ProviderID string }
	}
	instanceStatus struct {
		State     int
		ErrorInfo *string
	}
	instance struct {
		Id     string
		Status *instanceStatus
	}
	nodeGroup = simtest.NodeGroup[node, instance]
)

type cloud struct{ group nodeGroup }

func (c cloud) NodeGroups() []nodeGroup         { return []nodeGroup{c.group} }
func (c cloud) HasInstance(*node) (bool, error) { return true, errors.New("Not implemented") } //nolint:staticcheck // upstream's text
func (c cloud) Refresh() error                  { return nil }

func (c cloud) NodeGroupForNode(n *node) (nodeGroup, error) {
	if n.Spec.ProviderID == "known" {
		return c.group, nil
	}
	return nil, nil
}

type scaleSet struct {
	curSize   int64
	instances []instance
	deleted   []*node
}

func (s *scaleSet) Id() string                      { return "Workers" }
func (s *scaleSet) TargetSize() (int, error)        { return int(s.curSize), nil }
func (s *scaleSet) IncreaseSize(delta int) error    { s.curSize += int64(delta); return nil }
func (s *scaleSet) DecreaseTargetSize(int) error    { return nil }
func (s *scaleSet) DeleteNodes(nodes []*node) error { s.deleted = nodes; return nil }
func (s *scaleSet) Nodes() ([]instance, error)      { return s.instances, nil }

func TestAdapt(t *testing.T) {
	set := &scaleSet{instances: []instance{{Id: "a"}, {"b", &instanceStatus{2, new(string)}}}}
	p, err := simtest.Adapt(cloud{set})
	require.NoError(t, err)

	require.NoError(t, p.IncreaseSize("workers", 3))
	assert.Equal(t, 3, p.CurSize("workers"))
	assert.Equal(t, -1, p.CurSize("other"))
	assert.ErrorContains(t, p.IncreaseSize("other", 1), `no node group "other"`)
	assert.Equal(t, []string{"Workers", ""}, []string{p.NodeGroupForNode("known"), p.NodeGroupForNode("other")})
	_, err = p.HasInstance("known")
	assert.ErrorIs(t, err, errors.ErrUnsupported)

	listed, err := p.Nodes("workers")
	require.NoError(t, err)
	set.instances[0].Status = &instanceStatus{State: 3} // upstream changes a slice that it has handed out
	assert.Equal(t, []simtest.Instance{
		{ProviderID: "a", State: simtest.InstanceDeleting}, {ProviderID: "b", State: simtest.InstanceCreating, Failed: true},
	}, slices.Collect(listed))

	require.NoError(t, p.DeleteNodes("workers", simtest.Deletion{ProviderIDs: []string{"b"}, Unregistered: true}))
	assert.Equal(t, "b", set.deleted[0].Spec.ProviderID)
	assert.Equal(t, "unregistered", set.deleted[0].Annotations["k8s.io/cluster-autoscaler/fake-node-reason"])
	assert.ErrorIs(t, p.DeleteNodes("workers", simtest.Deletion{Force: true}), errors.ErrUnsupported)
}

func TestAdaptNamesAMissingField(t *testing.T) {
	type opaque struct{ nodeGroup }
	_, err := simtest.Adapt(cloud{opaque{new(scaleSet)}})
	assert.ErrorContains(t, err, "has no field curSize")
}

func TestARunOfTheModelIsNoRecording(t *testing.T) {
	s, err := scenarios.Builtin("size-drift")
	require.NoError(t, err)
	_, err = simtest.Run(t, s).Recording()
	assert.ErrorContains(t, err, "a run of the model")
}
