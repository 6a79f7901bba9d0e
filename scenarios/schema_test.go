package scenarios

import (
	"bytes"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"
)

func TestSchema(t *testing.T) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(Schema()))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("scenario.json", document))
	schema, err := compiler.Compile("scenario.json")
	require.NoError(t, err)
	check := func(text string) error {
		var value any
		require.NoError(t, yaml.Unmarshal([]byte(text), &value))
		return schema.Validate(value)
	}

	for _, path := range append(files(t, "builtin/*"), files(t, "testdata/v1/*")...) {
		text := read(t, path)
		assert.NoError(t, check(text), path)
		assert.NoError(t, check(string(parse(t, text).JSON())), path)
	}
	for _, wrong := range []string{
		"duration: 1h",
		"duration: 90\npools: [{max: 1}]",
		"duration: 1h\npools: [{max: 1, vms: 2.7}]",
		smallest + "sede: 1",
		smallest + "autoscaler: {flags: {scan-intervall: 10s}}",
		smallest + "faults: [{api: poll, effect: explode}]",
		smallest + "events: [{do: restart}]",
		smallest + "invariants: {pods-get-node: off}",
		smallest + "expect: {scores: {vmsLost: {nobody: 1}}}",
	} {
		assert.Error(t, check(wrong), wrong)
	}
}

// eachField visits the fields of every struct in the format.
func eachField(t reflect.Type, visit func(owner reflect.Type, field reflect.StructField)) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		eachField(t.Elem(), visit)
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(t) {
			if field.Tag.Get("yaml") != "" {
				visit(t, field)
				eachField(field.Type, visit)
			}
		}
	default:
	}
}

func TestEveryFieldIsDescribed(t *testing.T) {
	reference, azure := read(t, "../docs/scenarios.md"), read(t, "../docs/azure.md")
	eachField(reflect.TypeFor[Scenario](), func(owner reflect.Type, field reflect.StructField) {
		key := field.Tag.Get("yaml")
		assert.NotEmpty(t, field.Tag.Get("doc"), "%s.%s has no doc tag", owner.Name(), field.Name)
		page := reference
		if owner == reflect.TypeFor[Azure]() || owner == reflect.TypeFor[Throttling]() ||
			owner == reflect.TypeFor[Bucket]() {
			page = azure
		}
		assert.True(t, regexp.MustCompile("[`.]"+key+"[`.]").MatchString(page), "the docs do not name %s of %s",
			key, owner.Name())
	})
	for name := range strings.SplitSeq(strings.Join([]string{join(Actions()), join(APIs()), join(allEffects()), join(leftovers), join(providers)}, ", "), ", ") {
		assert.True(t, strings.Contains(reference, "`"+name+"`"), "docs/scenarios.md does not name %s", name)
	}
	for _, name := range Invariants() {
		assert.True(t, strings.Contains(read(t, "../docs/invariants.md"), "`"+string(name)+"`"),
			"docs/invariants.md does not name %s", name)
	}
}

func TestTheReferenceExampleOpens(t *testing.T) {
	_, rest, _ := strings.Cut(read(t, "../docs/scenarios.md"), "```yaml\n")
	example, _, _ := strings.Cut(rest, "```")
	assert.Empty(t, parse(t, example).Warnings())
}
