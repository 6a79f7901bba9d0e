package config

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
)

// The limits on a file. They keep a refusal within 2 s and 200 MB.
const (
	MaxBytes       = 8 << 20
	maxValues      = 500_000
	maxDepth       = 64
	maxAssignments = 100_000 // each costs a search
)

// ErrLimit is wrapped by the error for a file that is past a limit.
var ErrLimit = tree.ErrLimit

// newParser returns the parser for a file's documents, and for those within its strings.
func newParser() tree.Parser {
	// People paste several objects into one file with no --- between them.
	return tree.Parser{Limits: tree.Limits{Values: maxValues, Depth: maxDepth, Bytes: 2 * MaxBytes}, KeepDuplicates: true}
}

func (r *reader) parseJSON(text string) (*tree.Node, error) { return asList(r.parser.JSON(text)) }

func (r *reader) parseYAML(text string) (*tree.Node, error) { return asList(r.parser.YAML(text)) }

func asList(documents []*tree.Node, err error) (*tree.Node, error) {
	return &tree.Node{Kind: tree.List, Items: documents}, err
}

// assignment matches, in this order: a comment; key=value; the start of a block; its end; a bare flag.
var assignment = regexp.MustCompile(`(?m)(?:^|\s)(?:#|//).*|([\w-]+)[ \t]*=[ \t]*("[^"\n]*"|'[^'\n]*'|\[[^\]\n]{0,200}\]|\{|(?:[^\s,"'{}=]|,[a-z-]+(?:\s|$))+)?|([\w-]*)[ \t"]*\{|(\})|\B(--[a-z][\w-]*)(?:\s|$)`)

// parseAssignments reads Terraform, a command line and a list of variables alike:
// as keys with values, in blocks.
func (r *reader) parseAssignments(text string) (*tree.Node, error) {
	if strings.Count(text, "=") > maxAssignments {
		return nil, fmt.Errorf("its assignments are %w of %d", ErrLimit, maxAssignments)
	}
	open := []*tree.Node{{Kind: tree.Map}}
	for text != "" {
		m := assignment.FindStringSubmatch(text)
		if m == nil {
			break
		}
		text = text[strings.Index(text, m[0])+len(m[0]):]
		if err := r.parser.Count(len(m[0]), len(open)); err != nil {
			return nil, err
		}
		top, n := open[len(open)-1], &tree.Node{Kind: tree.Scalar, Key: m[1] + m[3] + m[5], Text: strings.Trim(m[2], `"'`)}
		switch {
		case m[4] != "":
			open = open[:max(1, len(open)-1)]
			continue
		case m[2] == "{" || n.Key == m[3] && strings.HasSuffix(m[0], "{") && !strings.ContainsAny(m[0], "#/"):
			n.Kind, n.Text, open = tree.Map, "", append(open, n)
		case n.Key == "":
			continue
		case strings.HasPrefix(m[2], "["):
			for _, item := range strings.Split(strings.Trim(m[2], "[]"), ",") {
				n.Items = append(n.Items, tree.Text(strings.Trim(item, `" `)))
			}
		}
		top.Items = append(top.Items, n)
	}
	return open[0], nil
}
