package release

import (
	"slices"
	"strings"
	"sync"
)

// overrides are the ways in which a release differs from its base. A patch is a set of them too.
type overrides struct {
	behaviors map[string]bool   // by name: on or off
	defaults  map[string]string // by flag or config key, as a user would write the value
}

// with returns a release that is r but for the overrides, which are worked out only if they are needed.
func (r *Release) with(name string, changes func() overrides) *Release {
	next := *r
	next.Name, next.base, next.overrides = name, r, sync.OnceValue(changes)
	next.defaults = sync.OnceValue(func() *Settings {
		s := r.Defaults()
		s.Release = next.version.String()
		next.overrides().apply(s)
		return s
	})
	return &next
}

// commonBase is the base of every upstream tag: it has no behaviour, and each option's first default.
func commonBase() *Release {
	empty := &Release{defaults: func() *Settings { return new(Settings) }}
	return empty.with("", func() overrides {
		o := overrides{defaults: map[string]string{}}
		for _, option := range modelledOptions() {
			if value, _, _ := strings.Cut(option.defaults, ";"); value != "" {
				o.defaults[option.name] = value
			}
		}
		return o
	})
}

// overridesOfTag reads from the struct tags how an upstream tag differs from the common base.
func overridesOfTag(v version) overrides {
	o := overrides{behaviors: map[string]bool{}, defaults: map[string]string{}}
	for _, b := range behaviors() {
		if b.in.has(v) {
			o.behaviors[b.Name] = true
		}
	}
	for _, option := range modelledOptions() {
		for _, exception := range strings.Split(option.defaults, ";")[1:] {
			if in, value, _ := strings.Cut(exception, "="); parseSpans(in).has(v) {
				o.defaults[option.name] = value
			}
		}
	}
	return o
}

// overridesOfPatch turns on the behaviours whose tag names the patch.
func overridesOfPatch(name string) overrides {
	o := overrides{behaviors: map[string]bool{}}
	for _, b := range behaviors() {
		if slices.Contains(b.Patches, name) {
			o.behaviors[b.Name] = true
		}
	}
	return o
}

// apply changes the settings. Overrides are written in this package, so a slip in them panics.
func (o overrides) apply(s *Settings) {
	for name, on := range o.behaviors {
		b, ok := behaviorsByName()[name]
		if !ok {
			panic("release: no behaviour is named " + name)
		}
		b.field(s).SetBool(on)
	}
	for name, value := range o.defaults {
		t := flagTable()
		if t.get(name) == nil {
			t = configTable()
		}
		option, err := t.find(name)
		if err == nil {
			err = t.set(s, option, value)
		}
		if err != nil {
			panic("release: bad default: " + err.Error())
		}
	}
}

// defaultOf returns the option's default as a user would write it, or "" for the zero value.
func (r *Release) defaultOf(o *option) string {
	for ; r.base != nil; r = r.base {
		if value, ok := r.overrides().defaults[o.name]; ok {
			return value
		}
	}
	return ""
}
