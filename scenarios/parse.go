package scenarios

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
)

// MaxFileSize is the most bytes that [Parse] takes. A reader need not read much further.
const MaxFileSize = tree.MaxBytes

// Parse reads a scenario in YAML or JSON, and checks it and its variants. The error has a
// line of the form "file:line: cause" for each problem. A scenario with no name
// takes that of its file, unless filename is "" or "-".
func Parse(filename string, data []byte) (*Scenario, error) {
	root, problems := tree.Read(data)
	return fromTree(filename, data, root, problems)
}

// ParseIgnoringRelease is [Parse] for a caller who goes on to set the release. Where the file or a
// variant names one that is unknown, or not modelled for its provider, a usable one stands in.
func ParseIgnoringRelease(filename string, data []byte) (*Scenario, error) {
	root, problems := tree.Read(data)
	provider := replaceRelease(root.Find("autoscaler"), "", VMSS)
	for _, variant := range root.Find("variants").Children() {
		set := variant.Find("set")
		replaceRelease(set, "autoscaler.", provider)
		replaceRelease(set.Find("autoscaler"), "", provider)
	}
	return fromTree(filename, data, root, problems)
}

// replaceRelease makes the release in a mapping one that serves the provider there, or else the
// inherited one, and returns that provider. The prefix goes before both keys.
func replaceRelease(n *tree.Node, prefix string, provider Provider) Provider {
	for _, p := range providers {
		if strings.EqualFold(string(p), n.Find(prefix+"provider").Value()) {
			provider = p
		}
	}
	if name := n.Find(prefix + "release"); name.Value() != "" {
		if r, err := release.Lookup(name.Text); err != nil || !r.Serves(release.Provider(provider)) {
			usable := release.For(release.Provider(provider))
			name.Text = usable[len(usable)-1].Name
		}
	}
	return provider
}

func fromTree(filename string, data []byte, root *tree.Node, problems []tree.Problem) (*Scenario, error) {
	switch {
	case (root == nil || root.Kind != tree.Map || root.Get("duration") == nil) && klogLine.Match(data[:min(len(data), 1<<12)]):
		return nil, tree.Report(filename, []tree.Problem{
			{Line: 1, Cause: "this is a log, not a scenario; simrun import makes a scenario of it"},
		})
	case root == nil:
		return nil, tree.Report(filename, problems)
	case root.Kind == tree.Null:
		return nil, tree.Report(filename, []tree.Problem{
			{Line: 1, Cause: "the file is empty; a scenario needs at least duration and pools"},
		})
	}
	s, found := decode(root)
	problems = append(problems, found...)
	if len(problems) < tree.MaxProblems {
		problems = append(problems, s.checkVariants(root.Get("variants"))...)
	}
	if err := tree.Report(filename, problems); err != nil {
		return nil, err
	}
	if s.Name == "" && filename != "" && filename != "-" {
		base := filepath.Base(filename)
		s.Name = strings.ToValidUTF8(strings.TrimSuffix(base, filepath.Ext(base)), "\ufffd")
	}
	return s, nil
}

var klogLine = regexp.MustCompile(`(?m)^[IWEF]\d{4} \d\d:\d\d:\d\d\.\d+ `)

// decode reads and validates a document. What follows from a value that could not be read is not reported.
func decode(root *tree.Node) (*Scenario, []tree.Problem) {
	s := new(Scenario)
	d := format().Decode(root, s)
	problems := d.Problems
	if len(problems) >= tree.MaxProblems {
		return s, problems
	}
	for _, f := range s.flaws() {
		unread := func(key string) bool { return d.Failed(slices.Concat(f.item, strings.Split(key, "."))...) }
		if !d.Failed(f.path()...) && !slices.ContainsFunc(f.needs, unread) {
			problems = append(problems, f.locate(root))
		}
	}
	return s, problems
}
