package plots

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/safefile"
	"github.com/azscalesim/azscalesim/plots/internal/chart"
	"github.com/azscalesim/azscalesim/plots/internal/sheet"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Folder is a directory of regression plots: NAME.svg for each scenario, with its
// timeline and its variants, and a README.md that shows them all.
type Folder string

// drawing is a regression plot and where it belongs.
type drawing struct {
	path string
	svg  []byte
}

func (dir Folder) draw(all []*scenarios.Scenario, replay Replay) ([]drawing, error) {
	if info, err := os.Stat(string(dir)); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	drawings := make([]drawing, len(all))
	owners := map[string]string{}
	for i, s := range all {
		file := safefile.Name(s.Name) + ".svg"
		folded := strings.ToLower(file) // as on macOS and Windows
		if other, taken := owners[folded]; taken {
			return nil, fmt.Errorf("the scenarios %q and %q would both be drawn as %s: give one another name",
				other, s.Name, file)
		}
		owners[folded], drawings[i].path = s.Name, filepath.Join(string(dir), file)
	}
	for i, s := range all {
		t, err := beforeAndAfter(s, replay)
		if err == nil {
			drawings[i].svg, err = timelineFigure(t).Encode(drawings[i].path)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Name, err)
		}
	}
	return drawings, nil
}

// Write draws the scenarios, and returns a line for each file that says what became
// of it. It replaces only files that it wrote itself, and removes none.
func (dir Folder) Write(all []*scenarios.Scenario, replay Replay) (lines []string, err error) {
	drawings, err := dir.draw(all, replay)
	if err != nil {
		return nil, err
	}
	for _, d := range drawings {
		if _, err := readPlot(d.path); errors.Is(err, chart.ErrForeign) {
			return nil, fmt.Errorf("%s is in the way, and %w: move it, or choose another folder", d.path, err)
		}
	}
	if err := os.MkdirAll(string(dir), 0o777); err != nil {
		return nil, err
	}
	for _, d := range drawings {
		line, err := update(d.path, d.svg)
		if err != nil {
			return lines, err
		}
		lines = append(lines, line)
	}
	line, err := dir.writeIndex()
	if err != nil {
		return lines, err
	}
	return append(lines, line), nil
}

func update(path string, content []byte) (line string, err error) {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
		return "unchanged " + path, nil
	}
	replaced, err := safefile.Replace(path, safefile.Bytes(content))
	if replaced {
		return "replaced " + path, err
	}
	return "wrote " + path, err
}

// Check returns a line for each plot that is missing or whose data are not those of
// a new run. It writes nothing into the folder: pictures of old against new go to a
// new temporary one.
func (dir Folder) Check(all []*scenarios.Scenario, replay Replay) (problems []string, err error) {
	drawings, err := dir.draw(all, replay)
	if err != nil {
		return nil, err
	}
	var evidence string
	for _, d := range drawings {
		now, err := chart.Read(d.svg)
		if err != nil {
			return problems, err
		}
		old, err := readPlot(d.path)
		if errors.Is(err, fs.ErrNotExist) {
			problems = append(problems, d.path+" is missing")
		} else if err != nil {
			problems = append(problems, fmt.Sprintf("%s cannot be compared: %v", d.path, err))
		} else if diff := chart.Diff(old, now); diff != nil {
			problems = append(problems, fmt.Sprintf("%s changed: %s", d.path, diff.Text))
			picture, err := writeDifference(&evidence, filepath.Base(d.path), diff)
			if err != nil {
				picture = fmt.Sprint("not drawn: ", err)
			}
			problems[len(problems)-1] += "; old against new: " + picture
		}
	}
	return problems, nil
}

// writeDifference makes the temporary folder on first use.
func writeDifference(folder *string, file string, diff *chart.Difference) (path string, err error) {
	svg, err := diff.Draw(sheet.SVG).Encode(diff.Text, nil)
	if err == nil && *folder == "" {
		*folder, err = os.MkdirTemp("", "simrun-plot-")
	}
	if err != nil {
		return "", err
	}
	path = filepath.Join(*folder, file)
	return path, safefile.Create(path, 0o666, safefile.Bytes(svg))
}

func readPlot(path string) (*chart.Timeline, error) {
	svg, err := readRegular(path)
	if err != nil {
		return nil, err
	}
	return chart.Read(svg)
}

// readRegular takes a folder, a pipe or a device for someone else's file.
func readRegular(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, chart.ErrForeign
	}
	return os.ReadFile(path)
}
