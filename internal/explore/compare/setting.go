package compare

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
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
	object := map[string]*tree.Node{}
	for _, c := range s {
		value, problems := tree.Read([]byte(c.Value))
		if len(problems) > 0 {
			return nil, tree.Report(c.Path, problems)
		}
		object[c.Path] = value
	}
	return json.Marshal(object)
}

// Axis is a path in a scenario, and the values to try for it.
type Axis struct {
	Path   string
	Values []string
}

// String returns the axis as [ParseAxis] takes it.
func (a Axis) String() string {
	list := strings.Join(a.Values, ",")
	if len(a.Values) == 1 && strings.HasPrefix(list, "[") {
		list = "[" + list + "]"
	}
	return a.Path + "=" + list
}

// ParseAxis reads "path=a,b" or "path=[a, b]". Each value is YAML, and loses its secrets.
func ParseAxis(text string) (Axis, error) {
	path, values, _ := strings.Cut(text, "=")
	axis := Axis{Path: strings.TrimSpace(path)}
	if axis.Path == "" || strings.TrimSpace(values) == "" {
		return Axis{}, errors.New("write path=a,b, as in autoscaler.flags.scan-interval=10s,60s")
	}
	list, problems := tree.Read([]byte("[" + values + "]"))
	switch {
	case len(problems) > 0:
		return Axis{}, fmt.Errorf("the values are neither a,b nor a YAML list: %s", problems[0].Cause)
	case list.Kind != tree.List:
		return Axis{}, errors.New("the brackets do not match")
	case len(list.Items) == 1 && list.Items[0].Kind == tree.List:
		list = list.Items[0]
	}
	for _, item := range list.Items {
		value := scenarios.Change{Path: axis.Path, Value: item.Item()}.Redacted().Value
		if !slices.Contains(axis.Values, value) {
			axis.Values = append(axis.Values, value)
		}
	}
	if len(axis.Values) == 0 {
		return Axis{}, errors.New("the list is empty")
	}
	return axis, nil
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
