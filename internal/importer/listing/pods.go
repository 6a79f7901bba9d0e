package listing

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
)

type podSpec struct {
	NodeName                   string
	Containers, InitContainers []container
	Overhead                   corev1.ResourceList
	Resources                  struct{ Requests corev1.ResourceList }
	Volumes                    []struct {
		Name                                       string
		HostPath, PersistentVolumeClaim, Ephemeral *struct{}
		EmptyDir                                   *struct{ Medium corev1.StorageMedium }
	}
	SchedulingGates, ResourceClaims []struct{}
	rules
}

// rules are the fields of a pod's spec that are kept as they are.
type rules struct {
	NodeSelector                  map[string]string                 `json:",omitempty"`
	Affinity                      *corev1.Affinity                  `json:",omitempty"`
	Tolerations                   []corev1.Toleration               `json:",omitempty"`
	TopologySpreadConstraints     []corev1.TopologySpreadConstraint `json:",omitempty"`
	Priority                      int32
	SchedulerName                 string
	PreemptionPolicy              corev1.PreemptionPolicy
	TerminationGracePeriodSeconds *int64
}

type container struct {
	Name, Image, RestartPolicy string
	Command, Args              []string
	Resources                  struct{ Requests, Limits corev1.ResourceList }
	Ports                      []struct{ HostPort int32 }
}

func (s *podSpec) runsAutoscaler() bool {
	return slices.ContainsFunc(s.Containers, func(c container) bool {
		return IsAutoscaler(c.Name, c.Image, slices.Concat(c.Command, c.Args))
	})
}

// resources are in thousandths of a core, in bytes, and in GPUs.
type resources struct{ CPU, Memory, GPUs int64 }

func resourcesOf(list corev1.ResourceList) resources {
	gpus := list[gpu]
	return resources{list.Cpu().MilliValue(), list.Memory().Value(), gpus.Value()}
}

func (r resources) plus(o resources) resources {
	return resources{r.CPU + o.CPU, r.Memory + o.Memory, r.GPUs + o.GPUs}
}

func (r resources) atLeast(o resources) resources {
	return resources{max(r.CPU, o.CPU), max(r.Memory, o.Memory), max(r.GPUs, o.GPUs)}
}

// requests takes a limit for a request that is not given, as the API server does.
func (c *container) requests() corev1.ResourceList {
	all := corev1.ResourceList{}
	maps.Copy(all, c.Resources.Limits)
	maps.Copy(all, c.Resources.Requests)
	return all
}

// requests adds up as the scheduler does. An init container runs alone, but for the sidecars before it.
func (s *podSpec) requests() resources {
	var running, sidecars, starting resources
	for i := range s.Containers {
		running = running.plus(resourcesOf(s.Containers[i].requests()))
	}
	for i, c := range s.InitContainers {
		own := resourcesOf(s.InitContainers[i].requests())
		if starting = starting.atLeast(sidecars.plus(own)); c.RestartPolicy == "Always" {
			sidecars = sidecars.plus(own)
		}
	}
	all, ofPod := running.plus(sidecars).atLeast(starting), resourcesOf(s.Resources.Requests)
	all.CPU, all.Memory = cmp.Or(ofPod.CPU, all.CPU), cmp.Or(ofPod.Memory, all.Memory)
	return all.plus(resourcesOf(s.Overhead))
}

// A shape is all that the pods of a group have in common.
type shape struct {
	rules
	Requests               resources
	SafeToEvict            string
	LocalStorage, HostPort bool
	// Unmodelled has a phrase for each thing of its own that the model lacks.
	Unmodelled []string
}

func shapeOf(m *metadata, s *podSpec) shape {
	sh := shape{rules: s.rules, Requests: s.requests(), SafeToEvict: m.Annotations.SafeToEvict}
	note := func(is bool, what string) {
		if is && !slices.Contains(sh.Unmodelled, what) {
			sh.Unmodelled = append(sh.Unmodelled, what)
		}
	}
	for _, v := range s.Volumes {
		isLocal := v.HostPath != nil || v.EmptyDir != nil && v.EmptyDir.Medium != corev1.StorageMediumMemory
		sh.LocalStorage = sh.LocalStorage ||
			isLocal && !slices.Contains(strings.Split(m.Annotations.SafeVolumes, ","), v.Name)
		note(v.PersistentVolumeClaim != nil || v.Ephemeral != nil, "persistent volumes, which may bind a pod to a zone")
	}
	for i, c := range s.Containers {
		for _, port := range c.Ports {
			sh.HostPort = sh.HostPort || port.HostPort != 0
		}
		for name := range s.Containers[i].requests() {
			note(name != corev1.ResourceCPU && name != corev1.ResourceMemory && name != gpu, otherResources)
		}
	}
	note(len(s.ResourceClaims) > 0, otherResources)
	return sh
}

const otherResources = "requests for other resources than CPU, memory and NVIDIA GPUs"

// A group is the like pods of one owner.
type group struct {
	objectKey
	shape
	// labels are those of its first pod.
	labels labels.Set
	// nodes counts its pods on each node, and under "" those that wait.
	nodes        map[string]int
	isAutoscaler bool
}

// The kinds of owner that are no controller's.
const (
	barePod   = "Pod"
	mirrorPod = "Node"
	daemonSet = "DaemonSet"
)

var scheduled = regexp.MustCompile(`-\d{8,}$`)

// ownerOf names a Deployment for its ReplicaSet, and a CronJob for its Job.
func ownerOf(m *metadata, nodeName string) objectKey {
	key := objectKey{barePod, m.Namespace, m.Name}
	if ref := metav1.GetControllerOfNoCopy(&metav1.ObjectMeta{OwnerReferences: m.OwnerReferences}); ref != nil {
		key.kind, key.name = ref.Kind, ref.Name
	}
	switch key.kind {
	case "ReplicaSet":
		hash := cmp.Or(m.Labels["pod-template-hash"], m.Labels["rollouts-pod-template-hash"])
		key.kind, key.name = "Deployment", strings.TrimSuffix(key.name, "-"+hash)
	case "Job":
		key.name = scheduled.ReplaceAllString(key.name, "")
	case mirrorPod:
		key.name = strings.TrimSuffix(m.Name, "-"+nodeName)
	}
	return key
}

func (l *Listing) addPod(o *object) {
	phase := o.Status.Phase
	if phase == corev1.PodSucceeded || phase == corev1.PodFailed || o.Metadata.DeletionTimestamp != "" ||
		len(o.Spec.SchedulingGates) > 0 {
		return
	}
	owner, sh := ownerOf(&o.Metadata, o.Spec.NodeName), shapeOf(&o.Metadata, &o.Spec.podSpec)
	key := owner
	var text []byte
	if owner.kind != daemonSet && owner.kind != mirrorPod { // each of theirs is bound to its node
		text, _ = json.Marshal(sh)
	}
	if owner.kind == barePod {
		key.name = ""
	}
	id := key.kind + "/" + key.namespace + "/" + key.name + string(text)
	if l.byShape[id] == nil {
		l.byShape[id] = &group{owner, sh, o.Metadata.Labels, map[string]int{}, o.Spec.runsAutoscaler()}
		l.groups = append(l.groups, l.byShape[id])
	}
	l.byShape[id].nodes[o.Spec.NodeName]++
}

func (l *Listing) addOwner(o *object) {
	template, replicas := &o.Spec.Template, 1
	if o.Spec.Replicas != nil {
		replicas = *o.Spec.Replicas
	}
	l.owners = append(l.owners, &group{
		objectKey: objectKey{o.Kind, o.Metadata.Namespace, o.Metadata.Name},
		shape:     shapeOf(&template.Metadata, &template.Spec), labels: template.Metadata.Labels,
		nodes: map[string]int{"": replicas},
	})
}

func (l *Listing) requestedByNode() map[string]resources {
	requested := map[string]resources{}
	for _, g := range l.groups {
		for name, pods := range g.nodes {
			n := int64(pods)
			requested[name] = requested[name].plus(resources{CPU: n * g.Requests.CPU, Memory: n * g.Requests.Memory})
		}
	}
	return requested
}

type budget struct {
	namespace                    string
	selector                     labels.Selector
	minAvailable, maxUnavailable *intstr.IntOrString
}

func (l *Listing) addBudget(o *object) error {
	selector, err := metav1.LabelSelectorAsSelector(o.Spec.Selector)
	if err != nil {
		return errors.New("a PodDisruptionBudget has a selector that Kubernetes does not take")
	}
	l.budgets = append(l.budgets, budget{o.Metadata.Namespace, selector, o.Spec.MinAvailable, o.Spec.MaxUnavailable})
	return nil
}
