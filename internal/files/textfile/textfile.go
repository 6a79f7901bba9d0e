// Package textfile finds users' files, and reads them in the encodings in which
// editors and Windows PowerShell save them.
package textfile

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// AsUTF8 returns a stream of UTF-8 or UTF-16 in UTF-8, with no byte-order mark.
func AsUTF8(r io.Reader) io.Reader {
	in := bufio.NewReader(r)
	start, _ := in.Peek(2) // an error will come again
	return transform.NewReader(in, decoder(start, encoding.Nop))
}

// Decode is [AsUTF8] for a whole file, which may also be in Windows-1252.
func Decode(data []byte) (string, error) {
	var narrow encoding.Encoding = charmap.Windows1252
	if utf8.Valid(data) {
		narrow = encoding.Nop
	}
	text, _, err := transform.Bytes(decoder(data, narrow), data)
	return string(text), err
}

// decoder follows the byte-order mark. Without one, a zero beside the first letter
// means UTF-16, as section 5.2 of the YAML specification has it.
func decoder(start []byte, narrow encoding.Encoding) transform.Transformer {
	unmarked := narrow
	switch {
	case len(start) < 2:
	case start[0] != 0 && start[1] == 0:
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case start[0] == 0 && start[1] != 0:
		unmarked = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return unicode.BOMOverride(unmarked.NewDecoder())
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
