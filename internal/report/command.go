package report

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/safefile"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Origin is the command line that gave a result.
type Origin struct {
	// Version is that of simrun, and Verb its command.
	Version, Verb string
	// Builtin has the name of a built-in scenario and the flags that change it, but for its seed. It is
	// empty if the scenario came from a file or a pipe, which a reader does not have.
	Builtin []string
	// Seed is set if a flag gave it.
	Seed *uint64
	// Flags are the others that bear on the result.
	Flags []string
}

// command is one that takes the page's scenario.
type command struct {
	verb  string
	flags []string
}

// shell writes commands that work for someone who has only the page.
type shell struct {
	Origin
	// Files are those that the commands read.
	Files []file
	// Scenario is the page's own as YAML, whether it is among the files or not.
	Scenario string
	// Repeat gives the result again.
	Repeat *command

	scenario []string
}

type file struct{ Name, Text, End string }

func newShell(origin Origin, p *page) *shell {
	sh := &shell{Origin: origin, Scenario: string(p.Scenario.YAML()), scenario: origin.Builtin}
	sh.Repeat = &command{origin.Verb, origin.Flags}
	if len(origin.Builtin) == 0 {
		sh.scenario, sh.Seed = []string{sh.add(p.Scenario)}, nil
	}
	if p.Baseline != nil {
		sh.Repeat.flags = slices.Concat(origin.Flags, []string{"--baseline", sh.add(p.Baseline)})
	}
	return sh
}

// add returns the name of a file for the scenario. It holds a hash of the content, and so
// replaces no other file of the reader's.
func (sh *shell) add(s *scenarios.Scenario) string {
	text := s.YAML()
	hash := sha256.Sum256(text)
	name := fmt.Sprintf("%.40s-%x.yaml", safefile.Name(s.Name), hash[:4])
	if f := (file{name, string(text), fmt.Sprintf("END_%x", hash[:8])}); !slices.Contains(sh.Files, f) {
		sh.Files = append(sh.Files, f)
	}
	return name
}

// Setup returns the lines that write the files.
func (sh *shell) Setup() string {
	var b strings.Builder
	for _, f := range sh.Files {
		fmt.Fprintf(&b, "cat > %s <<'%s'\n%s%[2]s\n", term.Quote(f.Name), f.End, f.Text)
	}
	return b.String()
}

func (sh *shell) spell(c *command) string {
	words := slices.Concat([]string{"simrun", c.verb}, sh.scenario)
	if sh.Seed != nil && !slices.Contains(c.flags, "--seed") {
		words = append(words, "--seed", fmt.Sprint(*sh.Seed))
	}
	return term.Command(append(words, c.flags...)...)
}
