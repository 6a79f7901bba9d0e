package search

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/azscalesim/azscalesim/internal/files/safefile"
)

// Save writes each finding's scenario into dir, and notes its file. It overwrites
// nothing: if another scenario has the name, the new one gets a number.
func (r *Report) Save(dir string) error {
	if len(r.Found) == 0 {
		return nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("cannot write the findings: %w", err)
	}
	for i := range r.Found {
		f := &r.Found[i]
		path, err := save(filepath.Join(dir, f.name()), f.Scenario)
		if err != nil {
			return err
		}
		f.File = path
	}
	return nil
}

func save(stem, text string) (path string, err error) {
	path = stem + ".yaml"
	for n := 2; ; n++ {
		if old, err := os.ReadFile(path); err == nil && string(old) == text {
			return path, nil
		}
		if err := safefile.Create(path, 0o666, safefile.Bytes([]byte(text))); !errors.Is(err, fs.ErrExist) {
			return path, err
		}
		path = fmt.Sprintf("%s-%d.yaml", stem, n)
	}
}
