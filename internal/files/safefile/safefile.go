// Package safefile writes files whole or not at all, and never over a file that
// the user did not offer.
package safefile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

var errNoFolder = errors.New("its folder does not exist")

// Create writes a new file. If the name is taken, the error is an [fs.ErrExist].
func Create(path string, perm fs.FileMode, write func(io.Writer) error) error {
	return failure(path, create(path, perm, write))
}

func create(path string, perm fs.FileMode, write func(io.Writer) error) error {
	return stage(path, perm, write, func(temp string) error {
		// Unlike a rename, a link fails if the name is taken.
		err := os.Link(temp, path)
		if err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
		// Some file systems have no links.
		if _, err := os.Lstat(path); err == nil {
			return fs.ErrExist
		}
		return os.Rename(temp, path)
	})
}

// Bytes returns a function that writes the data.
func Bytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// stage writes a temporary file beside path, and has publish give it its name.
func stage(path string, perm fs.FileMode, write func(io.Writer) error, publish func(temp string) error) error {
	temp := filepath.Join(filepath.Dir(path), ".simrun-"+rand.Text())
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if errors.Is(err, fs.ErrNotExist) {
		return errNoFolder
	} else if err != nil {
		return err
	}
	defer os.Remove(temp)
	if err := errors.Join(write(f), f.Sync(), f.Close()); err != nil {
		return err
	}
	return publish(temp)
}

// failure names the user's file in place of the temporary one.
func failure(path string, err error) error {
	var pathErr *fs.PathError
	var linkErr *os.LinkError
	switch {
	case err == nil:
		return nil
	case errors.As(err, &pathErr):
		err = pathErr.Err
	case errors.As(err, &linkErr):
		err = linkErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
