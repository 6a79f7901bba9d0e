package release

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/azscalesim/azscalesim/internal/text/secret"
	"github.com/azscalesim/azscalesim/internal/text/suggest"
)

// support is what the model makes of an option.
type support int

const (
	modelled   support = iota
	unmodelled         // it could change a result, but the model runs as with its default
	irrelevant         // it cannot change a result
)

// option is one of upstream's flags or config keys.
type option struct {
	name    string
	in      spans
	support support
	// defaults has the form of a "default" tag.
	defaults string
	env      string
	// aliasOf is the spelling that wins if both are given.
	aliasOf *option
	// field is where a modelled option's value goes.
	field reflect.StructField
}

// table is all the flags, or all the config keys.
type table struct {
	noun    string
	options []*option
	byName  map[string]*option
	values  func(*Settings) any
	parse   func(o *option, into any, text string) error
	// lacking says what the real autoscaler does with an option that it does not know.
	lacking string
}

var flagTable = sync.OnceValue(func() *table {
	t := &table{
		noun: "flag", values: func(s *Settings) any { return &s.Flags }, parse: parseFlag, lacking: refusesToStart,
	}
	return t.fill("flag", unmodelledFlags, irrelevantFlags)
})

var configTable = sync.OnceValue(func() *table {
	t := &table{noun: "config key", values: func(s *Settings) any { return &s.Config }, parse: parseKey}
	return t.fill("key", unmodelledKeys, irrelevantKeys)
})

func (t *table) fill(nameTag string, unmodelledNames, irrelevantNames []names) *table {
	for _, f := range reflect.VisibleFields(reflect.TypeOf(t.values(new(Settings))).Elem()) {
		o := &option{name: f.Tag.Get(nameTag), in: parseIn(f.Tag.Get("in")), defaults: f.Tag.Get("default"), env: f.Tag.Get("env"), field: f}
		t.options = append(t.options, o)
		if alias := f.Tag.Get("alias"); alias != "" {
			t.options = append(t.options, &option{
				name: alias, in: parseIn(sharedConfig), env: o.env + "_IN_SECONDS", aliasOf: o, field: f,
			})
		}
	}
	t.addIgnored(unmodelled, unmodelledNames)
	t.addIgnored(irrelevant, irrelevantNames)
	t.byName = make(map[string]*option, len(t.options))
	for _, o := range t.options {
		t.byName[strings.ToLower(o.name)] = o
	}
	return t
}

func (t *table) addIgnored(b support, groups []names) {
	for _, g := range groups {
		in := parseIn(g.in)
		for item := range strings.FieldsSeq(g.list) {
			name, value, _ := strings.Cut(item, "=")
			t.options = append(t.options, &option{name: name, in: in, support: b, defaults: value})
		}
	}
}

// get takes a name in any letter case, with leading dashes, and with "_" for "-" as pflag does.
func (t *table) get(name string) *option {
	return t.byName[strings.ToLower(strings.ReplaceAll(strings.TrimLeft(strings.TrimSpace(name), "-"), "_", "-"))]
}

func (t *table) find(name string) (*option, error) {
	if o := t.get(name); o != nil {
		return o, nil
	}
	// What follows an "=" is a value, and may be a secret.
	name, _, hasValue := strings.Cut(name, "=")
	var hint string
	switch key, isVariable := KeyOfVariable(name); {
	case hasValue && t.get(name) != nil:
		return nil, fmt.Errorf("%s %q has its value in its name; write %s: VALUE", t.noun, name, t.get(name).name)
	case isVariable:
		hint = "; that is the environment variable of the config key " + key
	case flagTable().get(name) != nil:
		hint = "; that is a flag, and belongs under flags"
	case configTable().get(name) != nil:
		hint = "; that is a config key, and belongs under config"
	default:
		hint = suggest.Hint(name, t.names())
	}
	return nil, fmt.Errorf("unknown %s %.80q%s", t.noun, secret.Hide(name), hint)
}

func (t *table) names() []string {
	all := make([]string, len(t.options))
	for i, o := range t.options {
		all[i] = o.name
	}
	return all
}

// set parses the text into the field of s, if the model has one for the option.
func (t *table) set(s *Settings, o *option, text string) error {
	if o.support != modelled {
		return nil
	}
	text = strings.TrimSpace(text)
	if err := t.parse(o, t.field(s, o).Addr().Interface(), text); err != nil {
		return fmt.Errorf("%s %s is %.60q: %w", t.noun, o.name, secret.Hide(text), err)
	}
	return nil
}

func (t *table) field(s *Settings, o *option) reflect.Value {
	return reflect.ValueOf(t.values(s)).Elem().FieldByIndex(o.field.Index)
}

// modelledOptions lists the modelled flags and config keys, each under its main spelling.
func modelledOptions() []*option {
	return slices.DeleteFunc(slices.Concat(flagTable().options, configTable().options), func(o *option) bool {
		return o.support != modelled || o.aliasOf != nil
	})
}

func (t *table) check(name, value string) (string, error) {
	o, err := t.find(name)
	if err != nil {
		return "", err
	}
	return o.name, t.set(new(Settings), o, value)
}

// CheckFlag checks one flag, whatever the release, and returns its name as upstream
// spells it. The name is "" if it is the name that is wrong, not the value.
func CheckFlag(name, value string) (string, error) { return flagTable().check(name, value) }

// CheckConfig is CheckFlag for a key of the provider's config file.
func CheckConfig(key, value string) (string, error) { return configTable().check(key, value) }

// Arguments returns the modelled flags as a command line has them. Any other could name a real cluster.
func Arguments(flags map[string]string) (arguments []string) {
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		o, values := flagTable().get(name), []string{strings.TrimSpace(flags[name])}
		if o == nil || o.support != modelled {
			continue
		}
		switch o.field.Type {
		case reflect.TypeFor[List](), reflect.TypeFor[GPULimits]():
			values = items(values[0]) // upstream takes the flag once for each
		case reflect.TypeFor[bool]():
			var on bool
			_ = parseFlag(o, &on, values[0]) // it has been checked
			values[0] = strconv.FormatBool(on)
		}
		for _, value := range values {
			arguments = append(arguments, "--"+o.name+"="+value)
		}
	}
	return arguments
}

// FlagNames lists every flag of every release, the modelled ones first.
func FlagNames() []string { return flagTable().names() }

// ConfigKeys lists every config key of every release, the modelled ones first.
func ConfigKeys() []string { return configTable().names() }

// Modelled reports whether the model reads the value of the flag or config key.
// The value of any other config key may be a secret: neither keep it nor show it.
func Modelled(name string) bool {
	o := cmp.Or(configTable().get(name), flagTable().get(name))
	return o != nil && o.support == modelled
}

// Unmodelled reports whether a flag with this value could change a result, but is not modelled.
func Unmodelled(flag, value string) bool {
	o := flagTable().get(flag)
	return o != nil && o.support == unmodelled && value != o.defaults
}

// UnmodelledKey is [Unmodelled] for a config key that is set.
func UnmodelledKey(key string) bool {
	o := configTable().get(key)
	return o != nil && o.support == unmodelled
}

// KeyOfVariable returns the modelled config key that an environment variable sets.
func KeyOfVariable(variable string) (key string, ok bool) {
	for _, o := range configTable().options {
		if o.env != "" && o.env == variable {
			return o.name, true
		}
	}
	return "", false
}

// VariableOfKey returns the environment variable of a modelled config key, or "".
func VariableOfKey(key string) string {
	if o := configTable().get(key); o != nil {
		return o.env
	}
	return ""
}
