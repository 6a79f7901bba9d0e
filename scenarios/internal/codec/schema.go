package codec

import (
	"reflect"

	"github.com/azscalesim/azscalesim/internal/files/tree"
)

// Schema is the part of JSON Schema, draft 7, that we use.
type Schema struct {
	Draft       string     `json:"$schema,omitempty"`
	Title       string     `json:"title,omitempty"`
	Description string     `json:"description,omitempty"`
	Type        []string   `json:"type,omitempty"`
	Default     *tree.Node `json:"default,omitempty"`
	Enum        []string   `json:"enum,omitempty"`
	Examples    []string   `json:"examples,omitempty"`
	Pattern     string     `json:"pattern,omitempty"`
	Minimum     *int       `json:"minimum,omitempty"`
	Maximum     *int       `json:"maximum,omitempty"`
	AnyOf       []Schema   `json:"anyOf,omitempty"`
	Items       *Schema    `json:"items,omitempty"`

	Required          []string          `json:"required,omitempty"`
	Properties        map[string]Schema `json:"properties,omitempty"`
	PatternProperties map[string]Schema `json:"patternProperties,omitempty"`
	// AllowsOthers says whether an object may have keys that are not listed.
	AllowsOthers *bool `json:"additionalProperties,omitempty"`
}

// Of returns the schema of any value of the given JSON types.
func Of(types ...string) Schema { return Schema{Type: types} }

// Object returns the schema of a mapping with only the given keys. It may be left empty.
func Object(properties map[string]Schema) Schema {
	return Schema{Type: []string{"object", "null"}, Properties: properties, AllowsOthers: new(bool)}
}

// Describe returns the schema of the documents of type T.
func Describe[T any](c *Codec) Schema { return c.describe(c.initial(reflect.TypeFor[T]())) }

// describe returns the schema of a value's type, with that value for its defaults.
func (c *Codec) describe(v reflect.Value) Schema {
	t := v.Type()
	r := c.rules[t]
	var s Schema
	switch {
	case r.read != nil:
	case t.Kind() == reflect.Pointer:
		s = c.describe(c.initial(t.Elem()))
	case t.Kind() == reflect.Slice:
		items := c.describe(c.initial(t.Elem()))
		s = Schema{Type: []string{"array", "null"}, Items: &items}
	case t.Kind() == reflect.Map:
		s = Of("object", "null")
		if keys := c.describe(c.initial(t.Key())).Enum; len(keys) > 0 {
			s = Object(map[string]Schema{})
			for _, key := range keys {
				s.Properties[key] = c.describe(c.initial(t.Elem()))
			}
		}
	default:
		s = Object(map[string]Schema{})
		s.Required = c.required(v)
		for i, key := range keys(t) {
			field := c.describe(v.Field(i))
			field.Description = t.Field(i).Tag.Get("doc")
			if c.rules[t.Field(i).Type].read != nil && !v.Field(i).IsZero() {
				field.Default = c.encode(v.Field(i), v.Field(i))
			}
			s.Properties[key] = field
		}
	}
	if r.schema != nil {
		return r.schema(s)
	}
	return s
}
