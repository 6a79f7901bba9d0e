package release

import (
	"cmp"
	"embed"
	"reflect"
	"strings"
	"sync"
	"time"
)

// Option is a modelled flag or config key as one release has it.
type Option struct {
	Name    string `json:"name"`
	Default string `json:"default"`
	// Note is what else about it differs between releases.
	Note string `json:"note,omitempty"`
}

// FlagOptions lists the modelled flags that the release has.
func (r *Release) FlagOptions() []Option { return r.options(flagTable()) }

// ConfigOptions lists the modelled config keys that the release has.
func (r *Release) ConfigOptions() []Option { return r.options(configTable()) }

func (r *Release) options(t *table) []Option {
	all := []Option{}
	for _, o := range t.options {
		if o.support != modelled || o.aliasOf != nil || !o.in.has(r.version) {
			continue
		}
		zero := "0"
		if o.field.Type.Kind() == reflect.Bool {
			zero = "false"
		} else if o.field.Type.Kind() == reflect.Slice {
			zero = ""
		} else if o.field.Type == reflect.TypeFor[time.Duration]() && t == flagTable() {
			zero = "0s"
		}
		all = append(all, Option{o.name, cmp.Or(r.defaultOf(o), zero), r.note(o)})
	}
	return all
}

func (r *Release) note(o *option) string {
	switch {
	case o.name == bulkDelete && pairedIn.has(r.version):
		return "paired with " + scaleDownParallelism
	case o.name == "expander":
		var missing []string
		for _, e := range expanders {
			if !parseIn(e.in()).has(r.version) {
				missing = append(missing, "no "+string(e))
			}
		}
		if !parseIn(chainsIn).has(r.version) {
			missing = append(missing, "no chains")
		}
		return strings.Join(missing, ", ")
	}
	return ""
}

// The behaviours' comments are their only description, so that the two cannot part.
//
//go:embed loop.go provider.go client.go fork.go
var sources embed.FS

var comments = sync.OnceValue(func() map[string]string {
	byField := map[string]string{}
	files, _ := sources.ReadDir(".")
	for _, f := range files {
		text, _ := sources.ReadFile(f.Name())
		var comment []string
		for line := range strings.Lines(string(text)) {
			words := strings.Fields(line)
			if len(words) > 0 && words[0] == "//" {
				comment = append(comment, words[1:]...)
				continue
			}
			if len(words) > 1 && words[1] == "bool" && len(comment) > 0 {
				byField[words[0]] = strings.TrimPrefix(strings.Join(comment, " "), words[0]+": ")
			}
			comment = nil
		}
	}
	return byField
})

// About says what a release that has the behaviour does.
func (b Behavior) About() string { return comments()[b.Name] }
