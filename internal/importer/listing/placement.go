package listing

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/azscalesim/azscalesim/scenarios"
)

// place gives a workload its selector and tolerations. What those keys cannot say, it
// tries on a node of each pool and zone, and keeps as pools and zones. It reports whether any pool matches.
func (m *maker) place(w *made) bool {
	g := w.from
	rest := &corev1.Pod{Spec: corev1.PodSpec{NodeSelector: map[string]string{}, Affinity: g.Affinity}}
	for key, value := range g.NodeSelector {
		if !isOwnLabel(key) || !isLabel(key, value) || !m.canShow(key+"="+value) {
			rest.Spec.NodeSelector[key] = value
			continue
		}
		if w.NodeSelector == nil {
			w.NodeSelector = map[string]string{}
		}
		w.NodeSelector[key] = value
	}
	m.tolerate(w)
	pools, zones := m.matches(w, rest)
	if len(pools) == 0 { // it names single nodes, or labels that the pools lack
		for name := range g.nodes {
			if i, isListed := m.poolOf[name]; isListed && i >= 0 && !slices.Contains(pools, i) {
				pools = append(pools, i)
			}
		}
		slices.Sort(pools)
		m.note(len(pools) > 0 && w.Kind != scenarios.DaemonSet, w.Name,
			"affinity to single nodes; any of their pool will do")
	}
	if len(pools) == 0 {
		m.note(w.Kind != scenarios.DaemonSet, w.Name,
			"a selector that no known pool meets; an empty pool is in no listing")
		w.NodeSelector = m.unmet(g)
		return false
	}
	if g.kind == mirrorPod {
		pools = slices.DeleteFunc(pools, func(i int) bool {
			return m.targets[i].Nodes == nil || g.nodes[m.targets[i].Nodes.nodes[0].name] == 0
		})
	}
	for _, i := range pools {
		if len(pools) < len(m.targets) {
			w.Pools = append(w.Pools, m.targets[i].Name)
		}
	}
	w.Zones = zones
	return len(pools) > 0
}

// unmet returns a selector that no pool meets: the pod's own, as far as it can be shown.
func (m *maker) unmet(g *group) map[string]string {
	for _, key := range []string{poolLabel, oldPoolLabel} {
		name := g.NodeSelector[key]
		if m.isName(name) && !slices.ContainsFunc(m.targets, func(t Target) bool { return t.Name == name }) {
			return map[string]string{key: name}
		}
	}
	return map[string]string{"no-pool-matches": "true"}
}

func (m *maker) tolerate(w *made) {
	for _, t := range w.from.Tolerations {
		switch {
		case t.Key == "" && t.Operator == corev1.TolerationOpExists && t.Effect != corev1.TaintEffectNoExecute:
			w.Tolerations = []string{scenarios.AnyTaint}
			return
		case !passing.MatchString(t.Key) && isLabel(t.Key, "") && m.canShow(t.Key) &&
			!slices.Contains(w.Tolerations, t.Key):
			w.Tolerations = append(w.Tolerations, t.Key)
		}
	}
}

// stay returns the seconds for which the pods stay on a NotReady node; -1 if that is for good, or not said.
func (g *group) stay() int64 {
	for _, t := range g.Tolerations {
		if t.Key == corev1.TaintNodeNotReady && t.TolerationSeconds != nil {
			return max(0, min(*t.TolerationSeconds, math.MaxInt32/10))
		}
	}
	return -1
}

// TolerationTime returns how long most of the pods stay on a NotReady node, if they say.
func (l *Listing) TolerationTime() (d time.Duration, isSaid bool) {
	counts, best := map[int64]int{}, int64(-1)
	for _, g := range l.groups {
		if stay := g.stay(); stay >= 0 {
			if counts[stay]++; counts[stay] > counts[best] {
				best = stay
			}
		}
	}
	return time.Duration(best) * time.Second, best >= 0
}

// isKeptOut reports whether a pool has a taint that the pod does not tolerate, though the scenario's keys would say so.
func isKeptOut(w *made, t Target) bool {
	var taints []corev1.Taint
	for _, taint := range t.Taints {
		if slices.Contains(w.Tolerations, taint.Key) || slices.Contains(w.Tolerations, scenarios.AnyTaint) {
			effect := corev1.TaintEffect(taint.Effect)
			taints = append(taints, corev1.Taint{Key: taint.Key, Value: taint.Value, Effect: effect})
		}
	}
	_, found := schedulinghelper.FindMatchingUntoleratedTaint(taints, w.from.Tolerations, func(t *corev1.Taint) bool {
		return t.Effect != corev1.TaintEffectPreferNoSchedule
	})
	return found
}

// matches returns the indexes of the pools that the pod may run in, and its zones if not all will do.
func (m *maker) matches(w *made, pod *corev1.Pod) (pools, zones []int) {
	required, region := nodeaffinity.GetRequiredNodeAffinity(pod), regionOf(pod)
	tried := []int{0}
	if region != "" {
		tried = []int{1, 2, 3, 4}
	}
	for i, t := range m.targets {
		if isKeptOut(w, t) {
			continue
		}
		for _, zone := range tried {
			// A term that is wrong matches nothing.
			if ok, _ := required.Match(m.nodeOf(i, region, zone)); !ok {
				continue
			}
			if pools = append(pools, i); !slices.Contains(zones, zone) {
				zones = append(zones, zone)
			}
		}
	}
	if slices.Sort(zones); len(zones) == len(tried) {
		zones = nil
	}
	return slices.Compact(pools), zones
}

var (
	zoneLabels = []string{corev1.LabelTopologyZone, corev1.LabelFailureDomainBetaZone, diskZone}
	zoneName   = regexp.MustCompile(`^([a-z0-9]+)-\d$`)
)

// regionOf returns the region of the zones that a pod names, or "".
func regionOf(pod *corev1.Pod) string {
	var values []string
	for _, key := range zoneLabels {
		values = append(values, pod.Spec.NodeSelector[key])
	}
	if a := pod.Spec.Affinity; a != nil && a.NodeAffinity != nil &&
		a.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution != nil {
		for _, term := range a.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms {
			for _, e := range term.MatchExpressions {
				if slices.Contains(zoneLabels, e.Key) {
					values = append(values, e.Values...)
				}
			}
		}
	}
	for _, value := range values {
		if m := zoneName.FindStringSubmatch(value); m != nil {
			return m[1]
		}
	}
	return ""
}

type nodeKey struct {
	target, zone int
	region       string
}

// nodeOf returns a node that a pool could have. An empty pool gets the labels that all the listed ones share.
func (m *maker) nodeOf(target int, region string, zone int) *corev1.Node {
	key, t := nodeKey{target, zone, region}, m.targets[target]
	if m.samples[key] != nil {
		return m.samples[key]
	}
	labels := map[string]string{}
	if t.Nodes == nil {
		maps.Copy(labels, m.sharedLabels())
		maps.Copy(labels, map[string]string{
			corev1.LabelOSStable: "linux", corev1.LabelArchStable: "amd64", poolLabel: t.Label, oldPoolLabel: t.Label,
			corev1.LabelInstanceTypeStable: t.VMSize, corev1.LabelInstanceType: t.VMSize,
		})
	}
	maps.Copy(labels, t.AllLabels)
	for _, name := range zoneLabels {
		if zone > 0 {
			labels[name] = region + "-" + strconv.Itoa(zone)
		}
	}
	m.samples[key] = &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "new", Labels: labels}}
	return m.samples[key]
}

func (m *maker) sharedLabels() map[string]string {
	var shared map[string]string
	for i, p := range m.Pools() {
		if i == 0 {
			shared = maps.Clone(p.Labels)
		}
		maps.DeleteFunc(shared, func(key, value string) bool { return isOwnLabel(key) || p.Labels[key] != value })
	}
	return shared
}

// spread reads the rules that keep a workload's pods apart.
func (m *maker) spread(w *made) {
	g := w.from
	selectsItself := func(s *metav1.LabelSelector) bool {
		selector, err := metav1.LabelSelectorAsSelector(s)
		return err == nil && selector.Matches(g.labels)
	}
	w.OnePerNode = g.HostPort
	affinity := cmp.Or(g.Affinity, &corev1.Affinity{})
	if a := affinity.PodAffinity; a != nil {
		m.note(len(a.RequiredDuringSchedulingIgnoredDuringExecution) > 0, w.Name, "required affinity to other pods")
	}
	if a := affinity.PodAntiAffinity; a != nil {
		for _, term := range a.RequiredDuringSchedulingIgnoredDuringExecution {
			isOwn := term.TopologyKey == corev1.LabelHostname && selectsItself(term.LabelSelector)
			w.OnePerNode = w.OnePerNode || isOwn
			m.note(!isOwn, w.Name, "required anti-affinity by zone, or to other workloads")
		}
	}
	for _, c := range g.TopologySpreadConstraints {
		if c.WhenUnsatisfiable == corev1.DoNotSchedule {
			isOwn := slices.Contains(zoneLabels, c.TopologyKey) && c.MaxSkew == 1 && selectsItself(c.LabelSelector)
			w.SpreadZones = w.SpreadZones || isOwn
			m.note(!isOwn || c.MinDomains != nil, w.Name, "a required spread other than by zone with a maxSkew of 1")
		}
	}
}
