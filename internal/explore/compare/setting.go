package compare

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/azscalesim/azscalesim/scenarios"
)

// maxSettings bounds the combinations of varied values.
const maxSettings = 1000

// Setting is some changes to a scenario.
type Setting []scenarios.Change

func (s Setting) String() string {
	items := make([]string, len(s))
	for i, c := range s {
		items[i] = c.Path + "=" + c.Value
	}
	return strings.Join(items, " ")
}

// MarshalJSON writes an object from path to value.
func (s Setting) MarshalJSON() ([]byte, error) {
	object := map[string]json.RawMessage{}
	for _, c := range s {
		object[c.Path] = jsonOf(c.Value)
	}
	return json.Marshal(object)
}

// jsonOf returns a YAML value in JSON, or as a string if JSON has no form for it.
func jsonOf(value string) json.RawMessage {
	if json.Valid([]byte(value)) {
		return json.RawMessage(value)
	}
	var decoded any
	if yaml.Unmarshal([]byte(value), &decoded) == nil {
		if text, err := json.Marshal(decoded); err == nil {
			return text
		}
	}
	text, _ := json.Marshal(value) // a string cannot fail
	return text
}

// Axis is a path in a scenario, and the values to try for it.
type Axis struct {
	Path   string
	Values []string
}

// ParseAxis reads "path=a,b" or "path=[a, b]". Each value is YAML.
func ParseAxis(text string) (Axis, error) {
	path, list, _ := strings.Cut(text, "=")
	axis := Axis{Path: strings.TrimSpace(path)}
	if list = strings.TrimSpace(list); axis.Path == "" || list == "" {
		return Axis{}, errors.New("write path=a,b, as in autoscaler.flags.scan-interval=10s,60s")
	}
	items, err := sequence(list)
	if err != nil {
		if items, err = sequence("[" + list + "]"); err != nil {
			return Axis{}, fmt.Errorf("the values are neither a,b nor a YAML list: %w", err)
		}
	}
	for _, item := range items {
		value, err := yaml.Marshal(item)
		if err != nil {
			return Axis{}, err
		}
		if value := strings.TrimSpace(string(value)); !slices.Contains(axis.Values, value) {
			axis.Values = append(axis.Values, value)
		}
	}
	if len(axis.Values) == 0 {
		return Axis{}, errors.New("the list is empty")
	}
	return axis, nil
}

// sequence returns the items of a text that is one YAML list, and nothing more.
func sequence(text string) ([]*yaml.Node, error) {
	// The outer brackets make "[a],[b]" two items, where a parser would stop after the first.
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte("["+text+"]"), &doc); err != nil {
		return nil, err
	}
	outer := doc.Content[0]
	if outer.Kind != yaml.SequenceNode || len(outer.Content) != 1 || outer.Content[0].Kind != yaml.SequenceNode {
		return nil, errors.New("its brackets do not match")
	}
	return outer.Content[0].Content, nil
}

// combine returns every combination of the axes' values. The last axis changes fastest.
func combine(axes []Axis) ([]Setting, error) {
	settings := []Setting{nil}
	for i, axis := range axes {
		if slices.ContainsFunc(axes[:i], func(a Axis) bool { return strings.EqualFold(a.Path, axis.Path) }) {
			return nil, fmt.Errorf("%s is varied twice; give all its values at once", axis.Path)
		}
		if len(settings)*len(axis.Values) > maxSettings {
			return nil, fmt.Errorf("the varied values have more than %d combinations", maxSettings)
		}
		var longer []Setting
		for _, setting := range settings {
			for _, value := range axis.Values {
				longer = append(longer, append(slices.Clone(setting), scenarios.Change{Path: axis.Path, Value: value}))
			}
		}
		settings = longer
	}
	return settings, nil
}
