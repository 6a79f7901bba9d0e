package plots

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/azscalesim/azscalesim/internal/text/term"
)

const indexMark = "<!-- Written by simrun plot, which replaces this page for as long as it has this line. -->"

// writeIndex lists every plot of ours in the folder, so that drawing a few again drops none.
func (dir Folder) writeIndex() (line string, err error) {
	path := filepath.Join(string(dir), "README.md")
	if old, err := readRegular(path); !errors.Is(err, fs.ErrNotExist) && !bytes.Contains(old, []byte(indexMark)) {
		return "kept " + path + ": simrun did not write it, so there is no index page", nil
	}
	entries, err := os.ReadDir(string(dir))
	if err != nil {
		return "", err
	}
	var table, pictures strings.Builder
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".svg" {
			continue
		}
		t, err := readPlot(filepath.Join(string(dir), entry.Name()))
		if err != nil {
			continue // not a plot
		}
		title, finding, link := markdown(t.Title), markdown(t.Finding), url.PathEscape(entry.Name())
		fmt.Fprintf(&table, "| [%s](%s) | %s |\n", title, link, finding)
		fmt.Fprintf(&pictures, "\n## %s\n\n![%s](%s)\n", title, finding, link)
	}
	return update(path, fmt.Appendf(nil, `%s

# Regression plots

Each picture is one scenario and its variants. It holds the data that it was drawn from, and
`+"`simrun plot --check`"+` fails if a new run gives other data.

| scenario | what happens |
| --- | --- |
%s%s`, indexMark, &table, &pictures))
}

// markdown returns text as one line in which nothing is markup.
func markdown(text string) string {
	var b strings.Builder
	for _, r := range strings.Join(strings.Fields(term.Line(text)), " ") {
		if strings.ContainsRune("\\`*_[]()<>&|#!~$:@", r) {
			fmt.Fprintf(&b, "&#%d;", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
