package apiserver

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// keptChanges is how far back a watch can start, at least.
const keptChanges = 4096

// A resource is the objects of one kind, and their latest changes.
type resource struct {
	apiVersion, name, kind string
	namespaced             bool
	verbs                  []string

	objects map[string]*object // by key
	changes []change
	// forgotten is the version of the last change that is no longer kept.
	forgotten int64
	watches   []*watch
}

// An object is one version of one. It never changes.
type object struct {
	metadata
	nodeName, phase string // of a pod
	json            []byte
	body            body // only that of the latest version may be used
}

// A change has no before if it is a creation. If it is a deletion, after is the last state.
type change struct {
	version       int64
	before, after *object
	deleted       bool
}

func keyOf(namespace, name string) string { return namespace + "/" + name }

// A store stands for etcd.
type store struct {
	version   int64
	resources []*resource

	nodes, pods, namespaces, configMaps, events *resource
	replicaSets, daemonSets, budgets, leases    *resource
}

func newStore() *store {
	s := &store{version: 1}
	add := func(apiVersion, name, kind string, namespaced bool, writes ...string) *resource {
		r := &resource{
			apiVersion: apiVersion, name: name, kind: kind, namespaced: namespaced,
			verbs: append([]string{"get", "list", "watch"}, writes...), objects: map[string]*object{},
		}
		s.resources = append(s.resources, r)
		return r
	}
	s.nodes = add("v1", "nodes", "Node", false, "update", "patch")
	s.pods = add("v1", "pods", "Pod", true, "delete")
	s.namespaces = add("v1", "namespaces", "Namespace", false)
	s.configMaps = add("v1", "configmaps", "ConfigMap", true, "create", "update", "patch", "delete")
	s.events = add("v1", "events", "Event", true, "create", "update", "patch")
	s.replicaSets = add("apps/v1", "replicasets", "ReplicaSet", true)
	s.daemonSets = add("apps/v1", "daemonsets", "DaemonSet", true)
	s.budgets = add("policy/v1", "poddisruptionbudgets", "PodDisruptionBudget", true)
	s.leases = add("coordination.k8s.io/v1", "leases", "Lease", true, "create", "update", "patch", "delete")
	return s
}

// find returns a resource, or nil. A scheduler waits for the informers of dozens of kinds that
// the model lacks, so in Kubernetes' own groups any other name is a resource with no objects.
func (s *store) find(apiVersion, name string) *resource {
	for _, r := range s.resources {
		if r.apiVersion == apiVersion && r.name == name {
			return r
		}
	}
	r := &resource{apiVersion: apiVersion, name: name, namespaced: true, verbs: []string{"get", "list", "watch"}}
	if group := r.group(); strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io") {
		return nil
	}
	return r
}

func (r *resource) group() string {
	return r.apiVersion[:max(strings.IndexByte(r.apiVersion, '/'), 0)]
}

// put makes b the latest version of its object.
func (s *store) put(r *resource, b body) *object {
	h := b.header()
	key := keyOf(h.Metadata.Namespace, h.Metadata.Name)
	before := r.objects[key]
	if h.Kind, h.APIVersion = r.kind, r.apiVersion; before == nil {
		h.Metadata.UID = fmt.Sprintf("00000000-0000-4000-8000-%012x", s.version)
	} else {
		h.Metadata.UID, h.Metadata.Created = before.UID, before.Created
	}
	r.objects[key] = s.stamp(b)
	r.record(change{version: s.version, before: before, after: r.objects[key]})
	return r.objects[key]
}

func (s *store) delete(r *resource, namespace, name string) {
	before := r.objects[keyOf(namespace, name)]
	delete(r.objects, keyOf(namespace, name))
	last := s.stamp(before.body)
	r.record(change{version: s.version, before: before, after: last, deleted: true})
}

// stamp gives b the next version.
func (s *store) stamp(b body) *object {
	s.version++
	b.header().Metadata.ResourceVersion = strconv.FormatInt(s.version, 10)
	o := &object{metadata: b.header().Metadata, json: encode(b), body: b}
	if pod, ok := b.(*podObject); ok {
		o.nodeName, o.phase = pod.Spec.NodeName, pod.Status.Phase
	}
	return o
}

func (r *resource) record(c change) {
	if len(r.changes) == 2*keptChanges {
		r.forgotten, r.changes = r.changes[keptChanges-1].version, slices.Clone(r.changes[keptChanges:])
	}
	r.changes = append(r.changes, c)
	for _, w := range r.watches {
		w.tell(c)
	}
}

// list returns the selected objects in the order of their keys.
func (r *resource) list(selects selector) (found []*object) {
	for _, key := range slices.Sorted(maps.Keys(r.objects)) {
		if o := r.objects[key]; selects.has(o) {
			found = append(found, o)
		}
	}
	return found
}
