package release

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/azscalesim/azscalesim/internal/suggest"
)

// option is a flag or a config key that the model reads.
type option struct {
	name  string
	in    spans
	field int
	tag   reflect.StructTag
}

// table is the options of one struct in Settings.
type table struct {
	noun    string
	options []option
	fields  func(*Settings) reflect.Value
	parse   func(o *option, into reflect.Value, text string) error
}

var flagTable = sync.OnceValue(func() *table {
	return newTable("flag", "flag", parseFlag, func(s *Settings) reflect.Value { return reflect.ValueOf(&s.Flags).Elem() })
})

var configTable = sync.OnceValue(func() *table {
	return newTable("config key", "key", parseKey, func(s *Settings) reflect.Value { return reflect.ValueOf(&s.Config).Elem() })
})

func newTable(noun, tag string, parse func(*option, reflect.Value, string) error, fields func(*Settings) reflect.Value) *table {
	t := &table{noun: noun, fields: fields, parse: parse}
	for i, f := range reflect.VisibleFields(fields(new(Settings)).Type()) {
		t.options = append(t.options, option{name: f.Tag.Get(tag), in: parseIn(f.Tag.Get("in")), field: i, tag: f.Tag})
	}
	return t
}

// defaultIn reads a tag such as "random;1.33.0-=least-waste".
func (o *option) defaultIn(v version) string {
	value, rest, _ := strings.Cut(o.tag.Get("default"), ";")
	for other := range strings.SplitSeq(rest, ";") {
		if in, text, ok := strings.Cut(other, "="); ok && parseSpans(in).has(v) {
			value = text
		}
	}
	return value
}

func (t *table) find(name string) (*option, error) {
	typed := strings.ReplaceAll(strings.TrimLeft(strings.TrimSpace(name), "-"), "_", "-")
	var names []string
	for i := range t.options {
		if strings.EqualFold(t.options[i].name, typed) {
			return &t.options[i], nil
		}
		names = append(names, t.options[i].name)
	}
	return nil, fmt.Errorf("unknown %s %.60q%s", t.noun, name, suggest.Hint(name, names))
}

func (t *table) set(s *Settings, o *option, text string) error {
	if err := t.parse(o, t.fields(s).Field(o.field), strings.TrimSpace(text)); err != nil {
		return fmt.Errorf("%s %s: %w", t.noun, o.name, err)
	}
	return nil
}

func (t *table) check(name, value string) (string, error) {
	o, err := t.find(name)
	if err != nil {
		return "", err
	}
	return o.name, t.set(new(Settings), o, value)
}

func (t *table) apply(s *Settings, v version, given map[string]string) error {
	if len(given) == 0 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		o, err := t.find(name)
		if err != nil {
			return err
		}
		if o.in.has(v) {
			if err := t.set(s, o, given[name]); err != nil {
				return err
			}
		}
	}
	return nil
}

// CheckFlag checks one flag, whatever the release, and returns its name as upstream
// spells it. The name is "" if it is the name that is wrong, not the value.
func CheckFlag(name, value string) (string, error) { return flagTable().check(name, value) }

// CheckConfig is CheckFlag for a key of the provider's config file.
func CheckConfig(key, value string) (string, error) { return configTable().check(key, value) }

// Warnings says which of the given settings have no effect in this release, and why.
func (r *Release) Warnings(flags, config map[string]string) []string {
	return append(flagTable().warnings(r, flags), configTable().warnings(r, config)...)
}

func (t *table) warnings(r *Release, given map[string]string) []string {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if o, err := t.find(name); err == nil && !o.in.has(r.version) {
			all = append(all, fmt.Sprintf("%s %s is ignored: release %s lacks it; it is in %s", t.noun, o.name, r.Name, Fold(within(o.in))))
		}
	}
	return all
}
