package scenarios

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
)

// MaxFileSize is the most bytes that [Parse] takes. A reader need not read much further.
const MaxFileSize = tree.MaxBytes

// Parse reads a scenario in YAML or JSON, and checks it and its variants. The error has a
// line of the form "file:line: cause" for each problem. A scenario with no name
// takes that of its file, unless filename is "" or "-".
func Parse(filename string, data []byte) (*Scenario, error) {
	root, problems := tree.Read(data)
	switch {
	case (root == nil || root.Kind != tree.Map || root.Get("duration") == nil) && klogLine.Match(data[:min(len(data), 1<<12)]):
		return nil, tree.Report(filename, []tree.Problem{{Line: 1, Cause: "this is a log, not a scenario; simrun import makes a scenario of it"}})
	case root == nil:
		return nil, tree.Report(filename, problems)
	case root.Kind == tree.Null:
		return nil, tree.Report(filename, []tree.Problem{{Line: 1, Cause: "the file is empty; a scenario needs at least duration and pools"}})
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

// decode reads and validates a document. What follows from a value that could not be read is not told.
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
