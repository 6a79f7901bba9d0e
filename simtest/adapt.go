package simtest

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"strings"
)

// CloudProvider is the part of upstream's cloudprovider.CloudProvider that [Adapt] needs.
type CloudProvider[Node, Group any] interface {
	NodeGroups() []Group
	NodeGroupForNode(*Node) (Group, error)
	HasInstance(*Node) (bool, error)
	Refresh() error
}

// NodeGroup is the same part of upstream's cloudprovider.NodeGroup. ForceDeleteNodes is used if it is there.
type NodeGroup[Node, VM any] interface {
	Id() string
	TargetSize() (int, error)
	IncreaseSize(delta int) error
	DecreaseTargetSize(delta int) error
	DeleteNodes([]*Node) error
	Nodes() ([]VM, error)
}

// Adapt turns upstream's Azure provider into a [Provider]. Go infers the types, so this package
// imports nothing of Kubernetes. It fails if they lack a field that it needs, such as curSize.
func Adapt[Node, VM any, Group NodeGroup[Node, VM]](provider CloudProvider[Node, Group]) (Provider, error) {
	a := &upstream[Node, VM, Group]{provider: provider}
	a.listGroups()
	node, vm := reflect.TypeFor[Node](), reflect.TypeFor[VM]()
	err := errors.Join(
		needs(node, reflect.String, "Name"), needs(node, reflect.Map, "Annotations"),
		needs(node, reflect.String, "Spec", "ProviderID"), needs(vm, reflect.String, "Id"),
		needs(vm, reflect.Pointer, "Status"), needs(vm, reflect.Int, "Status", "State"),
		needs(vm, reflect.Pointer, "Status", "ErrorInfo"),
	)
	for _, g := range a.groups {
		if err == nil {
			err = needs(reflect.TypeOf(g), reflect.Int64, "curSize")
		}
	}
	if err != nil {
		return nil, fmt.Errorf("simtest.Adapt: %w", err)
	}
	return a, nil
}

// needs says so unless the type has a field of that kind at the path.
func needs(of reflect.Type, kind reflect.Kind, path ...string) error {
	missing := fmt.Errorf("%v has no field %s of the kind %v", of, strings.Join(path, "."), kind)
	for _, name := range path {
		if of.Kind() == reflect.Pointer {
			of = of.Elem()
		}
		if of.Kind() != reflect.Struct {
			return missing
		}
		field, found := of.FieldByName(name)
		if !found {
			return missing
		}
		of = field.Type
	}
	if of.Kind() != kind {
		return missing
	}
	return nil
}

type upstream[Node, VM any, Group NodeGroup[Node, VM]] struct {
	provider CloudProvider[Node, Group]
	// groups spares CurSize a call of NodeGroups, which takes a lock. Its keys are in lower case.
	groups map[string]Group
}

func (u *upstream[Node, VM, Group]) listGroups() {
	u.groups = map[string]Group{}
	for _, g := range u.provider.NodeGroups() {
		u.groups[strings.ToLower(g.Id())] = g
	}
}

func (u *upstream[Node, VM, Group]) Refresh() error {
	defer u.listGroups()
	return u.provider.Refresh()
}

func (u *upstream[Node, VM, Group]) with(group string, use func(Group) error) error {
	g, found := u.groups[strings.ToLower(group)]
	if !found {
		return fmt.Errorf("the provider has no node group %q", group)
	}
	return unsupported(use(g))
}

// unsupported knows upstream's ErrNotImplemented by its text.
func unsupported(err error) error {
	if err != nil && err.Error() == "Not implemented" {
		return errors.ErrUnsupported
	}
	return err
}

func (u *upstream[Node, VM, Group]) TargetSize(group string) (size int, err error) {
	err = u.with(group, func(g Group) (err error) {
		size, err = g.TargetSize()
		return err
	})
	return size, err
}

func (u *upstream[Node, VM, Group]) IncreaseSize(group string, delta int) error {
	return u.with(group, func(g Group) error { return g.IncreaseSize(delta) })
}

func (u *upstream[Node, VM, Group]) DecreaseTargetSize(group string, delta int) error {
	return u.with(group, func(g Group) error { return g.DecreaseTargetSize(delta) })
}

func (u *upstream[Node, VM, Group]) DeleteNodes(group string, d Deletion) error {
	var nodes []*Node
	for _, id := range d.ProviderIDs {
		nodes = append(nodes, newNode[Node](id, d.Unregistered))
	}
	return u.with(group, func(g Group) error {
		if !d.Force {
			return g.DeleteNodes(nodes)
		}
		if forcer, ok := any(g).(interface{ ForceDeleteNodes([]*Node) error }); ok {
			return forcer.ForceDeleteNodes(nodes)
		}
		return errors.ErrUnsupported
	})
}

// newNode marks the stand-in for a machine that never registered as upstream's clusterstate does.
func newNode[Node any](providerID string, unregistered bool) *Node {
	node := new(Node)
	v := reflect.ValueOf(node).Elem()
	v.FieldByName("Name").SetString(providerID)
	v.FieldByName("Spec").FieldByName("ProviderID").SetString(providerID)
	if unregistered {
		mark := map[string]string{"k8s.io/cluster-autoscaler/fake-node-reason": "unregistered"}
		v.FieldByName("Annotations").Set(reflect.ValueOf(mark))
	}
	return node
}

func (u *upstream[Node, VM, Group]) Nodes(group string) (iter.Seq[Instance], error) {
	var vms []VM
	err := u.with(group, func(g Group) (err error) {
		vms, err = g.Nodes()
		return err
	})
	return func(yield func(Instance) bool) {
		for i := range vms {
			vm := reflect.Indirect(reflect.ValueOf(vms[i]))
			in := Instance{ProviderID: vm.FieldByName("Id").String()}
			if status := vm.FieldByName("Status").Elem(); status.IsValid() {
				in.State, in.Failed = InstanceState(status.FieldByName("State").Int()), !status.FieldByName("ErrorInfo").IsNil()
			}
			if !yield(in) {
				return
			}
		}
	}, err
}

func (u *upstream[Node, VM, Group]) NodeGroupForNode(providerID string) string {
	g, err := u.provider.NodeGroupForNode(newNode[Node](providerID, false))
	if v := reflect.ValueOf(g); err != nil || !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return ""
	}
	return g.Id()
}

func (u *upstream[Node, VM, Group]) HasInstance(providerID string) (bool, error) {
	found, err := u.provider.HasInstance(newNode[Node](providerID, false))
	return found, unsupported(err)
}

func (u *upstream[Node, VM, Group]) CurSize(group string) int {
	g, found := u.groups[strings.ToLower(group)]
	if !found {
		return -1
	}
	return int(reflect.Indirect(reflect.ValueOf(g)).FieldByName("curSize").Int())
}
