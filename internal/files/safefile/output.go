package safefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Output is a file that the user named as output, and that may be written.
type Output struct {
	path   string      // as the user gave it
	target string      // where its links lead
	old    fs.FileInfo // nil if there is no such file yet
	// stream says that it is a device, a pipe or an open descriptor, which a rename would destroy or miss.
	stream bool
}

// Find checks that path can be written, and changes nothing.
func Find(path string) (*Output, error) {
	if path == "" {
		return nil, errors.New("cannot write: the file's name is empty")
	}
	o := &Output{path: path}
	if err := o.find(); err != nil {
		return nil, failure(path, err)
	}
	return o, nil
}

func (o *Output) find() (err error) {
	if o.old, err = os.Stat(o.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if o.old != nil && o.old.IsDir() {
		return errors.New("it is a folder")
	}
	if o.old != nil && !o.old.Mode().IsRegular() {
		o.stream = true
		return nil
	}
	if o.target, o.stream, err = followLinks(o.path); err != nil {
		return err
	}
	if o.old != nil && o.old.Mode().Perm()&0o200 == 0 {
		return errors.New("it is read-only")
	}
	return nil
}

// followLinks returns the file that path leads to, which need not exist. It stops at an
// open descriptor, such as /dev/fd/3.
func followLinks(path string) (target string, descriptor bool, err error) {
	for {
		dir, name := filepath.Split(path)
		if dir, err = filepath.EvalSymlinks(dir + "."); errors.Is(err, fs.ErrNotExist) {
			return "", false, errNoFolder
		} else if err != nil {
			return "", false, err
		}
		path = filepath.Join(dir, name)
		if inProc, _ := filepath.Match("/proc/*/fd", dir); inProc || dir == "/dev/fd" {
			return path, true, nil
		}
		link, err := os.Readlink(path)
		if err != nil { // it is no link; and there is no loop of them, or Stat would have failed
			return path, false, nil
		}
		if path = link; !filepath.IsAbs(link) {
			path = dir + string(filepath.Separator) + link // Join would resolve ".." before the links
		}
	}
}

// Is reports whether the output is that file, under whatever name. A device such as
// /dev/null or a terminal holds nothing to lose, and is the same as no other.
func (o *Output) Is(file fs.FileInfo) bool { return Same(o.old, file) }

// Same is [Output.Is] for any two files, of which either may be nil.
func Same(a, b fs.FileInfo) bool {
	return a != nil && b != nil && a.Mode()&fs.ModeCharDevice == 0 && os.SameFile(a, b)
}

// Overlaps reports whether two outputs are one file, even one that does not exist yet.
func (o *Output) Overlaps(other *Output) bool {
	if o.old != nil || other.old != nil {
		return o.Is(other.old)
	}
	dir, _ := os.Stat(filepath.Dir(o.target))
	otherDir, _ := os.Stat(filepath.Dir(other.target))
	return Same(dir, otherDir) && filepath.Base(o.target) == filepath.Base(other.target)
}

// Write writes the file, and reports whether it took the place of another, which the caller
// must tell the user. A stream is added to. Any other file is written whole or not at all.
func (o *Output) Write(write func(io.Writer) error) (replaced bool, err error) {
	switch {
	case o.stream:
		err = appendTo(o.path, write)
	case o.old == nil:
		err = create(o.target, 0o666, write)
	default:
		err = stage(o.target, o.old.Mode().Perm(), write, func(temp string) error { return os.Rename(temp, o.target) })
		replaced = err == nil
	}
	return replaced, failure(o.path, err)
}

// Replace finds a file and writes it.
func Replace(path string, write func(io.Writer) error) (replaced bool, err error) {
	o, err := Find(path)
	if err != nil {
		return false, err
	}
	return o.Write(write)
}

func appendTo(path string, write func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return errors.Join(write(f), f.Close())
}
