// Package textfile finds users' files, and reads them in the encodings in which
// editors and Windows PowerShell save them.
package textfile

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// UTF16 returns the encoding of a text that starts so, or nil if it is not UTF-16. Our
// texts start with ASCII, so a zero beside that gives away one that has no byte-order mark.
func UTF16(start []byte) encoding.Encoding {
	wide := len(start) >= 2
	switch {
	case bytes.HasPrefix(start, []byte{0xff, 0xfe}), wide && start[0] != 0 && start[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(start, []byte{0xfe, 0xff}), wide && start[0] == 0 && start[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// AsUTF8 returns the text in UTF-8, with no byte-order mark.
func AsUTF8(r io.Reader) io.Reader {
	in := bufio.NewReader(r)
	start, _ := in.Peek(2) // an error will come again
	if e := UTF16(start); e != nil {
		return e.NewDecoder().Reader(in)
	}
	return transform.NewReader(in, unicode.BOMOverride(transform.Nop))
}

// Below returns the files under a folder whose names are wanted, in lexical order.
// It leaves out hidden files and folders.
func Below(dir string, wanted func(name string) bool) ([]string, error) {
	var files []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch hidden := path != "." && strings.HasPrefix(filepath.Base(path), "."); {
		case err != nil:
			return fmt.Errorf("%s: %w", dir, err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && wanted(entry.Name()):
			files = append(files, filepath.Join(dir, path))
		}
		return nil
	})
	return files, err
}
