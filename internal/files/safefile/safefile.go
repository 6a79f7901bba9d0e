// Package safefile writes files whole or not at all, and never over a file that
// the user did not offer.
package safefile

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Create writes a new file. If the name is taken, the error is an [fs.ErrExist].
func Create(path string, perm fs.FileMode, write func(io.Writer) error) error {
	return failure(path, stage(path, perm, write, func(temp string) error {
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
	}))
}

// Replace writes a file that the user named as output, and reports whether it
// took the place of another, which the caller must tell them. It refuses a file
// that is one of the inputs, under whatever name.
func Replace(path string, inputs []string, write func(io.Writer) error) (replaced bool, err error) {
	old, err := os.Stat(path)
	switch {
	case path == "":
		return false, errors.New("cannot write: the file's name is empty")
	case errors.Is(err, fs.ErrNotExist):
		return false, Create(path, 0o666, write)
	case err != nil:
		return false, failure(path, err)
	case old.IsDir():
		return false, failure(path, errors.New("it is a folder"))
	case !old.Mode().IsRegular():
		return false, failure(path, stream(path, write))
	case old.Mode().Perm()&0o200 == 0:
		return false, failure(path, errors.New("it is read-only"))
	}
	for _, input := range inputs {
		if in, err := os.Stat(input); err == nil && os.SameFile(old, in) {
			return false, failure(path, errors.New("it is also an input"))
		}
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return false, failure(path, err)
	}
	err = stage(target, old.Mode().Perm(), write, func(temp string) error { return os.Rename(temp, target) })
	return err == nil, failure(path, err)
}

// Bytes returns a function that writes the data.
func Bytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// stage writes a temporary file beside path, and has publish give it its name.
// The content is made first, so that Ctrl-C in a slow write leaves nothing behind.
func stage(path string, perm fs.FileMode, write func(io.Writer) error, publish func(temp string) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	temp := filepath.Join(filepath.Dir(path), ".simrun-"+rand.Text())
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("its folder does not exist")
	} else if err != nil {
		return err
	}
	defer os.Remove(temp)
	_, err = content.WriteTo(f)
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return publish(temp)
}

// stream writes to a device or a pipe, which a rename would destroy.
func stream(path string, write func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(write(f), f.Close())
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
