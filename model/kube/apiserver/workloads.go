package apiserver

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/kube"
	"github.com/azscalesim/azscalesim/scenarios"
)

// A workload is one of the model's, with the names of its pods.
type workload struct {
	*kubeapi.Workload
	index           int32
	name, namespace string
	template        podTemplate
	owners          []owner
	status          kubeapi.WorkloadStatus // as last shown

	pending []*pod
	// placed have just left pending, for a node or for good. It is empty between two syncs.
	placed []*pod
	made   int
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// nameFor returns a name that Kubernetes allows, and that no other workload has.
func (m *mirror) nameFor(spec *scenarios.Workload) string {
	const longest = 50
	base := notInName.ReplaceAllString(strings.ToLower(spec.Name), "-")
	base = cmp.Or(strings.Trim(base[:min(len(base), longest)], "-"), "app")
	name := base
	for i := 2; slices.ContainsFunc(m.workloads, func(w *workload) bool { return w.name == name }); i++ {
		name = base + "-" + strconv.Itoa(i)
	}
	return name
}

func (m *mirror) newWorkload(index int32) *workload {
	w := &workload{Workload: &m.shapes.Workloads[index], index: index, status: kubeapi.WorkloadStatus{Replicas: -1}}
	w.name, w.namespace = m.nameFor(w.Spec), cmp.Or(w.Spec.Namespace, "default")
	t := &w.template
	t.Metadata.Labels = map[string]string{"app": w.name}
	if safe := w.Spec.SafeToEvict; safe != nil {
		t.Metadata.Annotations = map[string]string{
			"cluster-autoscaler.kubernetes.io/safe-to-evict": strconv.FormatBool(*safe),
		}
	}
	t.Spec = podSpec{
		RestartPolicy: "Always", SchedulerName: "default-scheduler", Priority: w.Priority,
		GraceSeconds: int64((w.Spec.TerminationTime + time.Second - 1) / time.Second), Tolerations: m.tolerationsOf(w),
	}
	c, request := &t.Spec.Containers[0], w.Request
	request.Pods = 0
	c.Name, c.Image = "app", "app"
	c.Resources.Requests, c.Resources.Limits = quantitiesOf(request), quantitiesOf(kubeapi.Resources{GPUs: request.GPUs})
	if w.Spec.LocalStorage {
		t.Spec.Volumes = []emptyDir{{Name: "scratch"}}
	}
	m.constrain(w)
	return w
}

func (w *workload) selector() labelSelector { return labelSelector{w.template.Metadata.Labels} }

// constrain says where the workload's pods may run.
func (m *mirror) constrain(w *workload) {
	spec := &w.template.Spec
	spec.NodeSelector = map[string]string{}
	for _, label := range w.Selector {
		spec.NodeSelector[label.Key] = label.Value
	}
	term := &spec.Affinity.Node.Required.Terms[0]
	if len(w.Spec.Pools) > 0 {
		var pools []string
		for _, pool := range w.Named {
			name, _ := m.shapes.Pools[pool].Label(poolLabel)
			pools = append(pools, name)
		}
		term.Expressions = append(term.Expressions, expression{poolLabel, "In", pools})
	}
	if w.Zones != kubeapi.AnyZone {
		var zones []string
		for zone := range w.Zones.All() {
			zones = append(zones, zoneName(zone))
		}
		if zones == nil {
			zones = []string{"none"} // a term needs a value
		}
		term.Expressions = append(term.Expressions, expression{zoneLabel, "In", zones})
	}
	if w.OnePerNode {
		spec.Affinity.Anti.Required = []podTerm{{w.selector(), hostLabel}}
	}
	if w.SpreadZones {
		spec.Spread = []spread{{podTerm{w.selector(), zoneLabel}, 1, "DoNotSchedule"}}
	}
}

// tolerationsOf spells "*" out as the pools' taints: the model's scheduler keeps even such a
// pod off a node that is not Ready or is to be deleted, and a client's must agree with it.
func (m *mirror) tolerationsOf(w *workload) (tolerations []toleration) {
	keys := slices.Clone(w.Spec.Tolerations)
	if slices.Contains(keys, scenarios.AnyTaint) {
		keys = nil
		for i := range m.Scenario.Pools {
			pool := &m.Scenario.Pools[i]
			for _, t := range slices.Concat(pool.Taints, pool.TemplateTags().Taints) {
				keys = append(keys, t.Key)
			}
		}
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		tolerations = append(tolerations, toleration{key, "Exists"})
	}
	return tolerations
}

// syncWorkload shows the workload's controller and its budget.
func (m *mirror) syncWorkload(w *workload, status kubeapi.WorkloadStatus) {
	if status == w.status {
		return
	}
	h := head{Metadata: metadata{Name: w.name, Namespace: w.namespace, Created: m.time(-kube.StartAge)}}
	if status.Replicas != w.status.Replicas && w.Spec.Kind != scenarios.BarePod {
		o, r := &controllerObject{head: h}, m.store.daemonSets
		if o.Spec.Selector, o.Spec.Template = w.selector(), w.template; !w.DaemonSet {
			r, o.Spec.Replicas, o.Status.Replicas = m.store.replicaSets, &status.Replicas, status.Replicas
		}
		w.owners = []owner{{r.apiVersion, r.kind, w.name, m.store.put(r, o).UID, true}}
	}
	if b := w.Spec.DisruptionBudget; b != nil {
		o := &budgetObject{head: h}
		o.Spec.Selector = w.selector()
		o.Spec.MinAvailable, o.Spec.MaxUnavailable = intOrString(b.MinAvailable), intOrString(b.MaxUnavailable)
		o.Status.DisruptionsAllowed, o.Status.ExpectedPods = status.DisruptionsAllowed, status.Replicas
		o.Status.DesiredHealthy = b.MustStay(int(status.Replicas))
		m.store.put(m.store.budgets, o)
	}
	w.status = status
}

func intOrString(count *scenarios.PodCount) json.RawMessage {
	switch {
	case count == nil:
		return nil
	case count.Percent:
		return encode(count.String())
	}
	return encode(count.N)
}

func (m *mirror) newPod(w *workload, created time.Duration) *pod {
	w.made++
	p := &pod{name: fmt.Sprintf("%s-%05d", w.name, w.made), workload: w, created: created}
	m.pods[p.name] = p
	return p
}

// show makes a new version of a pod.
func (m *mirror) show(p *pod) {
	w, now := p.workload, m.Engine.Now()
	o := &podObject{Spec: w.template.Spec, head: head{Metadata: metadata{
		Name: p.name, Namespace: w.namespace, Created: m.time(p.created), Owners: w.owners,
		Labels: w.template.Metadata.Labels, Annotations: w.template.Metadata.Annotations,
	}}}
	o.Status.Phase = "Pending"
	switch {
	case p.node != nil:
		ready := condition{Type: "Ready", Status: "False"}
		if p.node.state.Ready {
			ready.Status = "True"
		}
		o.Spec.NodeName, o.Status.Phase = p.node.name, "Running"
		o.Status.Conditions = []condition{{Type: "PodScheduled", Status: "True"}, ready}
	case p.unschedulable:
		o.Status.Conditions = []condition{{"PodScheduled", "False", "Unschedulable", m.time(p.created)}}
	}
	if p.terminating {
		o.Metadata.Deleted = m.time(now + w.Spec.TerminationTime)
	}
	m.store.put(m.store.pods, o)
}
