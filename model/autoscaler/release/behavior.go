package release

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/azscalesim/azscalesim/internal/text/suggest"
)

// Part is the part of the autoscaler that a behaviour belongs to.
type Part string

// The parts, named for the structs in Behaviors.
const (
	LoopPart     Part = "loop"
	ProviderPart Part = "provider"
	MachinePart  Part = "machine"
	ClientPart   Part = "client"
	ForkPart     Part = "fork"
)

// Behavior is one field of Behaviors.
type Behavior struct {
	Name string
	Part Part
	// Patches are the candidate fixes that turn it on.
	Patches []string

	// in has the upstream releases that have it, and onAKS those whose build for AKS does.
	in, onAKS spans
	index     []int
}

var behaviors = sync.OnceValue(func() []Behavior {
	var all []Behavior
	t := reflect.TypeFor[Behaviors]()
	for _, f := range reflect.VisibleFields(t) {
		if f.Anonymous {
			continue
		}
		b := Behavior{
			Name:    f.Name,
			Part:    Part(strings.ToLower(strings.TrimSuffix(t.Field(f.Index[0]).Name, "Behaviors"))),
			Patches: strings.Fields(f.Tag.Get("patch")),
			index:   f.Index,
		}
		if in, ok := f.Tag.Lookup("fork"); ok {
			b.onAKS = parseIn(in)
		} else if in := f.Tag.Get("in"); in != "" || len(b.Patches) == 0 {
			b.in = parseIn(in)
		}
		all = append(all, b)
	}
	return all
})

var behaviorsByName = sync.OnceValue(func() map[string]Behavior {
	byName := map[string]Behavior{}
	for _, b := range behaviors() {
		byName[b.Name] = b
	}
	return byName
})

// AllBehaviors lists the behaviours in the order of their declaration.
func AllBehaviors() []Behavior { return slices.Clone(behaviors()) }

// On reports whether s has the behaviour.
func (b Behavior) On(s *Settings) bool { return b.field(s).Bool() }

// Flip turns the behaviour off if s has it, and on if not.
func (b Behavior) Flip(s *Settings) { b.field(s).SetBool(!b.On(s)) }

// Releases returns those that have the behaviour without a patch.
func (b Behavior) Releases() []*Release { return within(b.in) }

func (b Behavior) field(s *Settings) reflect.Value {
	return reflect.ValueOf(&s.Behaviors).Elem().FieldByIndex(b.index)
}

// Patches lists the candidate fixes.
func Patches() []string {
	var names []string
	for _, b := range behaviors() {
		names = append(names, b.Patches...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// CheckPatch returns the patch's name as the table spells it.
func CheckPatch(name string) (string, error) {
	known := Patches()
	for _, p := range known {
		if strings.EqualFold(p, strings.TrimSpace(name)) {
			return p, nil
		}
	}
	hint := suggest.Hint(name, known)
	if hint == "" && len(known) > 0 {
		hint = "; the patches are " + strings.Join(known, ", ")
	}
	return "", fmt.Errorf("unknown patch %.60q%s", name, hint)
}

// Patched names a release with those of the patches that apply to its provider.
func Patched(name string, provider Provider, patches []string) string {
	if provider != VMSS {
		return name
	}
	return strings.Join(append([]string{name}, patches...), " + ")
}
