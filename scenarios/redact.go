package scenarios

import (
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/internal/text/secret"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
)

// A pasted azure.json holds secrets, and scenarios and results get shared. So the value of
// a config key that the model ignores is dropped where it comes in, and no output can show it.

// omitted stands for such a value in a change.
const omitted = "omitted"

// Redacted returns the change without the values of ignored config keys, which may
// be secrets. It has the same effect on a scenario.
func (c Change) Redacted() Change {
	n, err := c.node()
	switch {
	case err == nil && redact(c.Path, n):
		c.Value = n.Flow()
	case err != nil && isIgnoredKey(c.Path) && strings.TrimSpace(c.Value) != "":
		c.Value = omitted // a secret need not be valid YAML
	}
	return c
}

// redact rewrites the value that is to go at a path, and reports whether it held anything to drop.
func redact(path string, n *tree.Node) (changed bool) {
	if isIgnoredKey(path) {
		n.Key = secret.Hide(n.Key) // {key=value} is YAML too, and removes a key of that name
		if n.Kind != tree.Null {
			n.Become(tree.Text(omitted))
		}
		return true
	}
	for _, item := range n.Items {
		key, _, isAssignment := strings.Cut(item.Text, "=")
		if n.Kind == tree.List && isAssignment && isIgnoredKey(path+"."+key) {
			item.Text, changed = key+"="+omitted, true
		} else if redact(path+"."+item.Key, item) {
			changed = true
		}
	}
	return changed
}

// isIgnoredKey reports whether a path leads to a config key that the model does not read,
// in the scenario itself or in a variant's changes.
func isIgnoredKey(path string) bool {
	steps := strings.FieldsFunc(strings.ToLower(path), func(r rune) bool { return r == '.' || r == '[' })
	for i, step := range steps {
		steps[i] = strings.TrimSpace(step)
	}
	for i := 0; i+2 < len(steps); i++ {
		atRoot := i == 0 || steps[0] == "variants" && steps[i-1] == "set"
		if atRoot && slices.Equal(steps[i:i+2], []string{"autoscaler", "config"}) {
			return !release.Modelled(steps[i+2])
		}
	}
	return false
}

// blankIgnoredKeys keeps the keys themselves, for the warning that names them.
func blankIgnoredKeys(config map[string]string) {
	for key := range config {
		if !release.Modelled(key) {
			config[key] = ""
		}
	}
}
