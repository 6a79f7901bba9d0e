package scenarios

import (
	"cmp"
	"strings"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios/internal/codec"
)

// Schema returns the JSON Schema of a scenario file, for completion in editors. It
// describes the usual spellings; [Parse] takes more, and checks more.
func Schema() []byte { return indentJSON(codec.Describe[Scenario](format())) }

const timePattern = `(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h|d))+)`

func timeSchema(pattern string) codec.Schema {
	return codec.Schema{
		Type: []string{"string", "integer"}, Pattern: "^" + pattern + "$", Minimum: new(int), Maximum: new(int),
	}
}

func probabilitySchema() codec.Schema {
	one := 1
	return codec.Schema{Type: []string{"number", "string"}, Minimum: new(int), Maximum: &one}
}

func scenarioSchema(s codec.Schema) codec.Schema {
	s.Draft, s.Title, s.Type = "http://json-schema.org/draft-07/schema#", "azscalesim scenario", []string{"object"}
	s.PatternProperties = map[string]codec.Schema{`^(x-|\$schema$)`: {}}
	return s
}

func autoscalerSchema(s codec.Schema) codec.Schema {
	releases := s.Properties["release"]
	for _, r := range append(release.All(), release.AKSVersions()...) {
		releases.Examples = append(releases.Examples, r.Name)
	}
	s.Properties["release"] = releases
	s.Properties["patches"].Items.Examples = release.Patches()
	defaults, _ := release.Lookup(New().Autoscaler.Release) // the default release is in the table
	for key, described := range map[string]codec.Schema{
		"flags":  settingsSchema(release.FlagNames(), defaults.FlagOptions()),
		"config": settingsSchema(release.ConfigKeys(), defaults.ConfigOptions()),
	} {
		described.Description = s.Properties[key].Description
		s.Properties[key] = described
	}
	return s
}

// settingsSchema describes the flags or the config keys, given those that the default release has.
func settingsSchema(names []string, options []release.Option) codec.Schema {
	s := codec.Object(map[string]codec.Schema{})
	s.Type = append(s.Type, "array")
	for _, name := range names {
		text := "Accepted, and ignored."
		if release.Modelled(name) {
			text = "Modelled in the releases that have it; see simrun releases."
		}
		s.Properties[name] = codec.Schema{Description: text}
	}
	for _, o := range options {
		text := "Modelled. The default in " + New().Autoscaler.Release + " is " + cmp.Or(o.Default, "none") + "."
		described := codec.Schema{Description: text}
		if o.Default == "true" || o.Default == "false" {
			described.Examples = []string{"false", "true"}
		}
		s.Properties[o.Name] = described
	}
	s.PatternProperties = map[string]codec.Schema{"^--": {}}
	return s
}

func zonesSchema(list codec.Schema) codec.Schema {
	list.Items.Type = []string{"integer", "string"}
	list.Type = append(list.Type, "integer")
	return list
}

func orBoolean(s codec.Schema) codec.Schema {
	s.Type = append(s.Type, "boolean")
	return s
}

func boundSchema(s codec.Schema) codec.Schema {
	s.Properties["enabled"] = codec.Of("boolean")
	return codec.Schema{
		AnyOf: []codec.Schema{s, {Enum: []string{"off", "on"}}, codec.Of("boolean"), timeSchema(timePattern)},
	}
}

// scoresSchema adds the nested form of the dotted scores.
func scoresSchema(s codec.Schema) codec.Schema {
	for _, score := range scores {
		if group, name, dotted := strings.Cut(string(score), "."); dotted {
			if _, ok := s.Properties[group]; !ok {
				s.Properties[group] = codec.Object(map[string]codec.Schema{})
			}
			s.Properties[group].Properties[name] = s.Properties[string(score)]
		}
	}
	return s
}
