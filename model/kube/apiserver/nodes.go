package apiserver

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/scenarios"
)

const (
	hostLabel           = "kubernetes.io/hostname"
	zoneLabel           = "topology.kubernetes.io/zone"
	poolLabel           = "agentpool"
	gpuResource         = "nvidia.com/gpu"
	scaleDownAnnotation = "cluster-autoscaler.kubernetes.io/scale-down-disabled"
)

var autoscalerTaints = map[string]kubeapi.Taint{
	"ToBeDeletedByClusterAutoscaler":       kubeapi.ToBeDeleted,
	"DeletionCandidateOfClusterAutoscaler": kubeapi.DeletionCandidate,
}

// A node is one of the model's, and what clients have written on it.
type node struct {
	name  string
	pool  int
	state kubeapi.Node // as last shown
	// stale says that it must be shown again, even if the state is the same.
	stale     bool
	pods      []*pod
	podsReady bool

	taints      []taint
	annotations map[string]string
	// closed says that the model has it cordoned only to stand for a client's taint.
	closed bool
}

// newNode names a node as Azure names the computer: after the scale set, with the ID in base 36.
func (m *mirror) newNode(pool int, id int32) *node {
	name := fmt.Sprintf("%s%06s", strings.ToLower(m.Scenario.Pools[pool].Name), strconv.FormatInt(int64(id), 36))
	m.nodes[name] = &node{name: name, pool: pool, stale: true}
	return m.nodes[name]
}

func (n *node) shows(s *kubeapi.Node) bool {
	o := &n.state
	sameNode := o.ID == s.ID && o.Ready == s.Ready && o.ReadyChanged == s.ReadyChanged && o.AwaitsGPUs == s.AwaitsGPUs
	sameMarks := o.Shutdown == s.Shutdown && o.Cordoned == s.Cordoned && o.ScaleDownDisabled == s.ScaleDownDisabled
	samePods := slices.Equal(o.Pods, s.Pods) && slices.Equal(o.Terminating, s.Terminating)
	return !n.stale && sameNode && sameMarks && samePods && o.LacksDaemonSets == s.LacksDaemonSets
}

// showNode makes a new version of the node, if anything in it has changed.
func (m *mirror) showNode(n *node) {
	shape, s := &m.shapes.Pools[n.pool], &n.state
	o := &nodeObject{head: head{Metadata: metadata{
		Name: n.name, Created: m.time(s.Created), Labels: m.labelsOf(n), Annotations: n.annotations,
	}}}
	if s.ScaleDownDisabled {
		o.Metadata.Annotations = map[string]string{scaleDownAnnotation: "true"}
		maps.Copy(o.Metadata.Annotations, n.annotations)
	}
	o.Spec.ProviderID = "azure://" + azureapi.InstanceID(shape.Name, s.ID)
	o.Spec.Unschedulable, o.Spec.Taints = s.Cordoned && !n.closed, append(m.taintsOf(n), n.taints...)

	capacity, allocatable := shape.Capacity, shape.AllocatableOn(s)
	capacity.GPUs = allocatable.GPUs
	o.Status.Capacity, o.Status.Allocatable = quantitiesOf(capacity), quantitiesOf(allocatable)
	ready := condition{Type: "Ready", Status: "True", Reason: "KubeletReady", Changed: m.time(s.ReadyChanged)}
	if s.Shutdown {
		ready.Status, ready.Reason = "Unknown", "NodeStatusUnknown"
	} else if !s.Ready {
		ready.Status, ready.Reason = "False", "KubeletNotReady"
	}
	o.Status.Conditions = []condition{ready}

	n.stale = false
	if old := m.store.nodes.objects[keyOf("", n.name)]; old != nil {
		o.Kind, o.APIVersion = m.store.nodes.kind, m.store.nodes.apiVersion
		if o.Metadata.UID, o.Metadata.ResourceVersion = old.UID, old.ResourceVersion; bytes.Equal(encode(o), old.json) {
			return
		}
	}
	m.store.put(m.store.nodes, o)
}

func (m *mirror) labelsOf(n *node) map[string]string {
	shape := &m.shapes.Pools[n.pool]
	labels := map[string]string{
		hostLabel: n.name, zoneLabel: zoneName(n.state.Zone), "topology.kubernetes.io/region": azureapi.Location,
	}
	for _, key := range kubeapi.UsualLabels {
		if value, found := shape.Label(key); found {
			labels[key] = value
		}
	}
	maps.Copy(labels, shape.Labels)
	return labels
}

func zoneName(zone kubeapi.Zone) string {
	if zone == kubeapi.NoZone {
		return "0" // its fault domain
	}
	return azureapi.Location + "-" + strconv.Itoa(int(zone))
}

// taintsOf returns the taints of the node's pool, and those of Kubernetes' own controllers.
func (m *mirror) taintsOf(n *node) (taints []taint) {
	for _, t := range m.shapes.Pools[n.pool].Taints {
		taints = append(taints, taint{t.Key, t.Value, string(t.Effect)})
	}
	add := func(key string, effects ...scenarios.TaintEffect) {
		for _, effect := range effects {
			taints = append(taints, taint{Key: key, Effect: string(effect)})
		}
	}
	if n.state.Shutdown {
		add("node.kubernetes.io/unreachable", scenarios.NoSchedule, scenarios.NoExecute)
		add("node.cloudprovider.kubernetes.io/shutdown", scenarios.NoSchedule)
	} else if !n.state.Ready {
		add("node.kubernetes.io/not-ready", scenarios.NoSchedule, scenarios.NoExecute)
	}
	return taints
}

func quantitiesOf(r kubeapi.Resources) quantities {
	q := quantities{}
	for name, amount := range map[string]int64{"memory": r.Memory, "pods": r.Pods, gpuResource: r.GPUs} {
		if amount > 0 {
			q[name] = strconv.FormatInt(amount, 10)
		}
	}
	if r.CPU > 0 {
		q["cpu"] = strconv.FormatInt(r.CPU, 10) + "m"
	}
	return q
}

// updateNode takes a client's taints, cordon and annotations. It refuses what the model could not follow.
func (s *Server) updateNode(o *nodeObject, old *object) *reply {
	m, n := s.cluster, s.cluster.nodes[old.Name]
	given := m.taintsOf(n)
	own := slices.DeleteFunc(slices.Clone(o.Spec.Taints), func(t taint) bool { return slices.Contains(given, t) })
	sameID := o.Spec.ProviderID == old.body.(*nodeObject).Spec.ProviderID
	if !sameID || !maps.Equal(o.Metadata.Labels, old.Labels) || len(own)+len(given) != len(o.Spec.Taints) {
		refused := failure(http.StatusUnprocessableEntity, "Invalid",
			"the simulator lets a client change only its own taints, the annotations and unschedulable")
		refused.note = "update node " + n.name + " in its labels, ID or given taints"
		return refused
	}
	var taints kubeapi.Taint
	var keys []string
	repels := false
	for _, t := range own {
		taints, keys = taints|autoscalerTaints[t.Key], append(keys, t.Key)
		repels = repels || autoscalerTaints[t.Key] == 0 && t.Effect != string(scenarios.PreferNoSchedule)
	}
	n.taints, n.annotations, n.closed, n.stale = own, o.Metadata.Annotations, repels && !o.Spec.Unschedulable, true
	if n.state.ScaleDownDisabled {
		delete(n.annotations, scaleDownAnnotation) // it goes when the upgrade takes it off
	}
	m.Cluster.SetTaints(n.pool, n.state.ID, taints)
	if o.Spec.Unschedulable || repels {
		m.Cluster.Cordon(n.pool, n.state.ID)
	} else {
		m.Cluster.Uncordon(n.pool, n.state.ID)
	}
	m.sync()
	if o.Spec.Unschedulable {
		keys = append(keys, "cordoned")
	}
	return &reply{
		status: http.StatusOK, body: s.store.nodes.objects[keyOf("", n.name)].json,
		note: fmt.Sprintf("update node %s %v", n.name, keys),
	}
}
