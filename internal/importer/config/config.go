// Package config reads a cluster's configuration, in the shapes in which people hold it.
//
// These files carry secrets, so it works by allow-list. It keeps the value of a
// flag or config key only if the model reads it and it is valid, which makes it a
// number, a time or one of a few words. A message may name a thing, but quotes no value.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/internal/importer/demand"
	"github.com/azscalesim/azscalesim/internal/importer/listing"
	"github.com/azscalesim/azscalesim/internal/importer/terraform"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/text/secret"
)

// Setup is what files say, in the order in which they say it. They may disagree.
// It is whole only after [Setup.Finish].
type Setup struct {
	// Files has the name of each [File].
	Files []string

	// Versions are texts such as 1.28.6 and 1.31.
	Versions []Version
	// Profile has keys of the AKS profile, spelled as flags.
	Flags, Profile []Setting
	// Passed has every flag of the autoscaler's command line, with a value only if the model reads it.
	Passed []Setting
	// Config has keys of azure.json, and Environment the same keys from their variables.
	Config, Environment []Setting
	Pools               []Pool
	Priorities          []Priority
	Listing             listing.Listing
	Demand              []demand.Curve

	// OnAKS says that the cluster is one of AKS, and SelfHosted that it runs an autoscaler of its own.
	OnAKS, SelfHosted bool
	// AllFlags says that a file has every flag that is set.
	AllFlags bool
	// ConfigFile says that the provider reads a config file.
	ConfigFile bool
	// Probe says whether there is a liveness probe; nil, if no file tells.
	Probe *bool

	// Warnings tell of what is left out. With Problems, no scenario would be the user's cluster.
	Warnings, Problems []Warning
	// Secrets are values that must not be shown, should one turn up within a name.
	Secrets []string

	nodeResourceGroup string
	claims            []claim
	containers        []container
	data              map[dataKey]string
	modules           []terraform.File
	inputs            []terraform.File
}

// Managed reports whether AKS runs the autoscaler.
func (s *Setup) Managed() bool { return s.OnAKS && !s.SelfHosted }

// File is an index of [Setup.Files].
type File int

// FileNamed returns the file of that name, which it adds if it is new.
func (s *Setup) FileNamed(name string) File {
	if !slices.Contains(s.Files, name) {
		return s.NewFile(name)
	}
	return File(slices.Index(s.Files, name))
}

// NewFile adds a file.
func (s *Setup) NewFile(name string) File {
	s.Files = append(s.Files, name)
	return File(len(s.Files) - 1)
}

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

// Warning is something about a file that its user should know.
type Warning struct {
	Text string
	File File
	// Line is 0 if it is not known.
	Line int
}

// ErrUnknown says that a file has nothing that is known.
var ErrUnknown = errors.New("it has no Deployment or listing of Kubernetes, Helm values, Terraform, " +
	"AKS cluster, pool or profile, azure.json, ConfigMap of the autoscaler's, or demand curve")

// reader reads one file.
type reader struct {
	*Setup
	parser *tree.Parser
	file   File
	isLog  bool
	// line is that of the value in hand, or 0. Within a text that a value holds, it stays put.
	line, depth int
	// found counts what it has recognized.
	found int
	// hint is the error for a kind that is known, but not read.
	hint, err error
}

func (s *Setup) reader(file File) *reader { return &reader{Setup: s, file: file, parser: newParser()} }

// Read adds what a file of a format says. The text is UTF-8.
func (s *Setup) Read(file File, format Format, text string) error {
	if len(text) > MaxBytes {
		return fmt.Errorf("its size is %w of %d MiB for configuration. A larger listing must be JSON", ErrLimit,
			MaxBytes>>20)
	}
	r := s.reader(file)
	if err := cmp.Or(r.text(format, text), r.err); err != nil || r.found > 0 {
		return err
	}
	return cmp.Or(r.hint, ErrUnknown)
}

func (r *reader) text(format Format, text string) error {
	if hint := notRead[format]; hint != nil {
		return hint
	}
	switch format {
	case Terraform:
		r.modules = append(r.modules, terraform.File{Path: r.Files[r.file], Text: tidyLightly(text)})
		r.found++
	case TerraformVariables:
		r.inputs = append(r.inputs, terraform.File{Path: r.Files[r.file], Text: tidyLightly(text)})
		r.found++
	case Curve:
		curves, err := demand.ReadCSV(tidyLightly(text))
		r.Demand, r.found = append(r.Demand, curves...), r.found+1
		return err
	case Described:
		return r.described(tidy(text))
	case Status:
		r.status(tidy(text))
	case Command:
		r.command(tidy(text))
	case Assignments:
		r.assignments(tidy(text))
	default:
		documents, err := r.parse(format, tidy(text))
		for _, n := range documents {
			r.document(n)
		}
		return err
	}
	return nil
}

// ReadFlags adds the flags and the version that a log's start-up lines give.
func (s *Setup) ReadFlags(file File, flags map[string]string, version string) {
	r := s.reader(file)
	r.isLog = true
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		r.flag(name, flags[name])
	}
	r.version(version, Autoscaler)
	s.AllFlags = s.AllFlags || len(flags) > 0
}

// Finish reads what could not be read before all the files were there. If they hold several
// clusters or autoscalers, cluster must name one.
func (s *Setup) Finish(cluster string) error {
	if err := s.evaluateTerraform(); err != nil {
		return err
	}
	s.claimContainers()
	if err := s.choose(cluster); err != nil {
		return err
	}
	s.addListedPools()
	slices.SortStableFunc(s.Problems, func(a, b Warning) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	slices.SortStableFunc(s.Pools, func(a, b Pool) int { return cmp.Compare(a.File, b.File) })
	for _, list := range [][]Setting{s.Flags, s.Profile, s.Config, s.Environment} {
		slices.SortStableFunc(list, func(a, b Setting) int { return cmp.Compare(a.File, b.File) })
	}
	return nil
}

// at makes n the value in hand, and returns its text.
func (r *reader) at(n *tree.Node) string {
	if n != nil && r.depth == 0 {
		r.line = n.Line
	}
	return n.Value()
}

func (r *reader) note(list *[]Warning, line int, text string) {
	const most = 100
	if w := (Warning{text, r.file, line}); len(*list) < most && !slices.Contains(*list, w) {
		*list = append(*list, w)
	}
}

func (r *reader) warn(format string, args ...any) {
	r.note(&r.Warnings, 0, fmt.Sprintf(format, args...))
}

// fail records a problem with the value in hand.
func (r *reader) fail(format string, args ...any) {
	r.note(&r.Problems, r.line, fmt.Sprintf(format, args...))
}

// unresolved says why a value is not in the file, or returns "".
func unresolved(value string) string {
	needs, isUnknown := terraform.Unknown(value)
	switch {
	case slices.Equal(needs, []string{terraform.Apply}):
		return "it is known only after apply"
	case len(needs) > 0:
		return fmt.Sprintf("it needs %s, which %s no value here", prose.List(needs, 5),
			prose.Plural(len(needs), "has", "have"))
	case isUnknown:
		return "its expression cannot be worked out"
	case strings.Contains(value, "$") || strings.Contains(value, "{{") || armExpression.MatchString(value):
		return "its value comes from a variable that this file does not show"
	}
	return ""
}

var plainName = regexp.MustCompile(`^[a-z][a-z0-9._/-]{0,79}$`)

// shown returns a name for a message, if it has the form of one.
func shown(name string) string {
	if !plainName.MatchString(name) {
		return "***"
	}
	return name
}

func (r *reader) noteSecret(key, value string) {
	if len(key) < 100 && secret.IsName(key) && !strings.HasSuffix(tree.FoldKey(key), "name") {
		r.addSecret(value)
	}
}

func (s *Setup) addSecret(value string) {
	const shortest, most = 6, 1000
	if len(value) >= shortest && len(s.Secrets) < most && unresolved(value) == "" {
		s.Secrets = append(s.Secrets, value)
	}
}

// NoVersion begins the warning for a version that cannot be worked out.
const NoVersion = "the version is left out"

var versionText = regexp.MustCompile(`^v?(\d{1,3}\.\d{1,3}(?:\.\d{1,3})?)(?:$|[-+@_])`)

func (r *reader) version(text string, of Versioned) {
	if m := versionText.FindStringSubmatch(text); m != nil {
		r.Versions = append(r.Versions, Version{m[1], of, r.file})
	} else if why := unresolved(text); why != "" && of != NodePool {
		r.warn("%s: %s", NoVersion, why)
	}
}
