// Package config reads a cluster's configuration, in the shapes in which people hold it.
//
// These files carry secrets, so it works by allow-list. It keeps the value of a
// flag or config key only if the model reads it and it is valid, which makes it a
// number, a time or one of a few words. No error or warning quotes a file.
package config

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/internal/text/secret"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
)

// Setup is what files say, in the order in which they say it. They may disagree.
type Setup struct {
	// Versions are texts such as 1.28.6 and 1.31.
	Versions []Version
	// Profile has keys of the AKS profile, spelled as flags.
	Flags, Profile []Setting
	// Config has keys of azure.json, and Environment the same keys from their variables.
	Config, Environment []Setting
	Pools               []Pool
	Priorities          []Priority

	Managed bool
	// AllFlags says that a file has every flag that is set.
	AllFlags bool
	// ConfigFile says that the provider reads a config file.
	ConfigFile bool
	// Probe says whether there is a liveness probe; nil, if no file tells.
	Probe *bool

	Warnings []Warning
	// Secrets are values that must not be shown, should one turn up within a name.
	Secrets []string
}

// File is the index of a file, among those that were read.
type File int

// Setting is a valid value of a modelled flag or key.
type Setting struct {
	Name, Value string
	File        File
	// Printed says that a log has it. Start-up prints every flag, given or not.
	Printed bool
}

// Version is one that a file names.
type Version struct {
	Text string
	Of   Versioned
	File File
}

// Versioned is what has a version. The first says the most about the autoscaler.
type Versioned int

// What can have a version.
const (
	Autoscaler Versioned = iota
	ControlPlane
	NodePool
)

// Priority is a line of the priority expander's ConfigMap.
type Priority struct {
	Rank  int
	Pools *regexp.Regexp
}

// Warning is something about a file that its user should know.
type Warning struct {
	Text string
	File File
}

// ErrUnknown says that a file has nothing that is known.
var ErrUnknown = errors.New("it has no Deployment or Pod of the autoscaler, Helm values, AKS cluster, pool or profile, azure.json, or ConfigMap of the autoscaler's")

// reader reads one file.
type reader struct {
	*Setup
	parser tree.Parser
	file   File
	isLog  bool
	// found counts what it has recognized, and unknownFlags the flags that no release has.
	found, unknownFlags int
	err                 error
}

// Read adds what a file says. The text is UTF-8.
func (s *Setup) Read(file File, text string) error {
	if len(text) > MaxBytes {
		return fmt.Errorf("its size is %w of %d MiB for configuration", ErrLimit, MaxBytes>>20)
	}
	r := &reader{Setup: s, file: file, parser: newParser()}
	err := r.document(tidy(text))
	r.finish()
	switch {
	case r.err != nil:
		return r.err
	case r.found > 0:
		return nil
	case err != nil:
		return err
	}
	return ErrUnknown
}

// ReadFlags adds the flags and the version that a log's start-up lines give.
func (s *Setup) ReadFlags(file File, flags map[string]string, version string) {
	r := &reader{Setup: s, file: file, isLog: true}
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		r.flag(name, flags[name])
	}
	r.version(version, Autoscaler)
	s.AllFlags = s.AllFlags || len(flags) > 0
	r.finish()
}

func (r *reader) finish() {
	if r.unknownFlags > 0 {
		r.warn("flags that no known release has are left out: %d", r.unknownFlags)
	}
}

func (r *reader) warn(format string, args ...any) {
	const most = 100
	if w := (Warning{fmt.Sprintf(format, args...), r.file}); len(r.Warnings) < most && !slices.Contains(r.Warnings, w) {
		r.Warnings = append(r.Warnings, w)
	}
}

var (
	// noise is a line that a terminal or a forum puts around a document.
	noise   = regexp.MustCompile("(?m)^(?:```.*|(?i:warning|warn)[: ].*|The behavior of this command.*|(?:Command group|This command|Argument) .*preview.*|(?:[$>] |PS .*> )(?:kubectl|helm|cat|az aks (?:show|list|nodepool (?:list|show))) .*|[ \t]*//.*|(?:USER-SUPPLIED|COMPUTED) VALUES:)$")
	colours = regexp.MustCompile("\x1b\\[[0-9;]*m")
	spacing = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\ufeff", "", "“", `"`, "”", `"`, "\x00", "", "\x1a", "")
	// opening is the first line of a JSON document.
	opening = regexp.MustCompile(`(?m)^[{\[]`)
)

// tidy keeps the number of each line.
func tidy(text string) string {
	text = colours.ReplaceAllString(spacing.Replace(text), "")
	var tidied strings.Builder
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); trimmed == "" || len(line) < 500 && noise.MatchString(line) {
			line = "\n"
		}
		tidied.WriteString(line)
	}
	return tidied.String()
}

// document tries each syntax, until one gives something that is known. It returns
// the error of the syntax that the text seems to be in.
func (r *reader) document(text string) error {
	trimmed := strings.TrimSpace(text)
	asYAML := func() (*tree.Node, error) { return r.parseYAML(text) }
	tries := []func() (*tree.Node, error){asYAML}
	switch at := opening.FindStringIndex(text[:min(len(text), 2000)]); {
	case strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, "["):
		tries = []func() (*tree.Node, error){func() (*tree.Node, error) { return r.parseJSON(text) }, asYAML}
	case strings.HasPrefix(trimmed, `"`): // entries cut from an object
		tries = append(tries, func() (*tree.Node, error) { return r.parseJSON("{" + strings.TrimSuffix(trimmed, ",") + "}") })
	case at != nil: // some other warning comes first
		tries = append(tries, func() (*tree.Node, error) { return r.parseJSON(text[at[0]:]) })
	}
	var first error
	before := r.found
	for _, try := range tries {
		root, err := try()
		if errors.Is(err, ErrLimit) {
			r.err = err
			return err
		}
		if r.visit(root); r.found > before {
			return nil
		}
		if first == nil {
			first = err
		}
	}
	// A manifest that is broken must not pass for a list of the flags in it.
	if first != nil && structured.MatchString(text[:min(len(text), 1<<16)]) {
		return first
	}
	if r.statusText(text); r.found == before && strings.Contains(text, "=") {
		r.assignments(text)
	}
	return first
}

var structured = regexp.MustCompile(`(?m)^\s*(?:"?(?:apiVersion|kind|containers|extraArgs|command)"?:|[{\[]\s*")`)

// visit looks for what is known, at any depth.
func (r *reader) visit(n *tree.Node) {
	if n == nil || r.err != nil {
		return
	}
	r.noteSecret(n.Key, n.Value())
	switch key := tree.FoldKey(n.Key); {
	case key == "annotations" || key == "managedfields": // they repeat the rest, or an older state of it
		return
	case key == "extraargs": // Helm's, which would pass for an AKS profile
		return
	case key == "priorities" || key == "expanderpriorities":
		r.priorities(n)
		return
	case key == "status" && strings.Contains(n.Text, "\n"), n.Key == "azure.json", key == "cloudconfig" && len(n.Text) > 2:
		r.embedded(n.Text)
	case key == "autoscalerprofile":
		r.Managed, r.found = true, r.found+1
	}
	if len(n.Items) == 0 {
		return
	}
	r.cluster(n)
	_ = r.container(n) || r.helm(n) || r.agentPool(n) || r.status(n) || r.configFile(n) || r.profile(n)
	for _, item := range n.Items {
		r.visit(item)
	}
}

func (r *reader) noteSecret(key, value string) {
	const shortest, most = 6, 1000
	if len(value) >= shortest && len(r.Secrets) < most && len(key) < 100 && secret.IsName(key) && !strings.HasSuffix(tree.FoldKey(key), "name") {
		r.Secrets = append(r.Secrets, value)
	}
}

var versionText = regexp.MustCompile(`^v?(\d{1,3}\.\d{1,3}(?:\.\d{1,3})?)(?:$|[-+@_])`)

func (r *reader) version(text string, of Versioned) {
	if m := versionText.FindStringSubmatch(text); m != nil {
		r.Versions = append(r.Versions, Version{m[1], of, r.file})
	}
}

// keep adds a setting if the model reads it and its value is valid. It reports whether the name is known.
func (r *reader) keep(list *[]Setting, check func(name, value string) (string, error), typed, value string) bool {
	const longest = 200
	if len(typed) > longest {
		return false
	}
	// No valid value has capitals, and a tool may have written a whole number as 120.0.
	value = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(value)), ".0")
	name, err := check(typed, value)
	switch {
	case name == "":
		return false
	case !release.Modelled(name):
	case err != nil && strings.Contains(value, "$("):
		r.warn("%s is left out: its value comes from a variable that this file does not show", name)
	case err != nil && lacksUnit(check, name, value):
		r.warn("%s is left out: a time needs its unit, as in 30s", name)
	case err != nil || len(value) > longest:
		r.warn("%s is left out: its value is not one that the autoscaler takes", name)
	default:
		*list = append(*list, Setting{name, value, r.file, r.isLog})
	}
	return true
}

func lacksUnit(check func(name, value string) (string, error), name, value string) bool {
	_, err := check(name, value+"s")
	return err == nil && strings.Trim(value, "0123456789.") == ""
}
