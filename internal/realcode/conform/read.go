package conform

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/textfile"
)

// maxFileSize bounds a file once it is unpacked. Ours are below 4 MiB.
const maxFileSize = 512 << 20

// kind is what ran when a recording was made.
type kind string

// The kinds of recording.
const (
	providerKind kind = "provider" // the Azure provider alone
	loopKind     kind = "loop"     // the main loop with the provider
)

// Recording is the text of one recording, and where it was found.
type Recording struct {
	File string
	Line int // on which it begins
	kind kind
	Data []byte
}

// Read returns the recordings in a file, or in the .json and .jsonl files under a
// folder, gzipped or not. Finding none is an error.
func Read(path string) ([]Recording, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return readFile(path)
	}
	files, err := textfile.Below(path, namedLikeRecording)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: no recordings: the folder has no .json, .jsonl or .jsonl.gz file", path)
	}
	var all []Recording
	for _, name := range files {
		some, err := readFile(name)
		if err != nil {
			return nil, err
		}
		all = append(all, some...)
	}
	return all, nil
}

func namedLikeRecording(name string) bool {
	name = strings.TrimSuffix(strings.ToLower(name), ".gz")
	// Beside a recording may lie kubectl's list of its cluster.
	return strings.HasSuffix(name, ".json") && !strings.HasSuffix(name, ".cluster.json") ||
		strings.HasSuffix(name, ".jsonl")
}

func readFile(name string) ([]Recording, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return ReadFrom(name, f)
}

// ReadFrom returns the recordings in one stream. Its content, not its name, says
// whether it is gzipped and how it is laid out.
func ReadFrom(name string, r io.Reader) ([]Recording, error) {
	text, err := readText(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var all []Recording
	for line := 1; ; {
		rest := bytes.TrimLeft(text, " \t\r\n\ufeff")
		line += lineBreaks(text[:len(text)-len(rest)])
		if len(rest) == 0 {
			break
		}
		rec := Recording{File: name, Line: line, Data: rest}
		if err := rec.cut(); err != nil {
			return nil, rec.locate(err)
		}
		all = append(all, rec)
		line, text = line+lineBreaks(rec.Data), rest[len(rec.Data):]
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s: no recordings: the file is empty", name)
	}
	return all, nil
}

// readText unpacks a stream, and converts it to UTF-8.
func readText(r io.Reader) ([]byte, error) {
	data, err := readLimited(r)
	if err == nil && bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
		if r, err = gzip.NewReader(bytes.NewReader(data)); err == nil {
			data, err = readLimited(r)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot unpack it: %w", err)
		}
	}
	if err != nil {
		return nil, err
	}
	return io.ReadAll(textfile.AsUTF8(bytes.NewReader(data)))
}

func readLimited(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxFileSize+1))
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("it is larger than %d MiB; split it", maxFileSize>>20)
	}
	return data, err
}

func lineBreaks(text []byte) int { return bytes.Count(text, []byte{'\n'}) }

// present notes that a key is there, without decoding its value.
type present bool

func (p *present) UnmarshalJSON([]byte) error {
	*p = true
	return nil
}

// cut ends Data after its first recording, and tells that one's kind.
func (r *Recording) cut() error {
	if r.Data[0] != '{' {
		return errors.New("not a recording: expected a JSON object, or one on each line")
	}
	var has struct{ Steps, World, Scenario present }
	dec := json.NewDecoder(bytes.NewReader(r.Data))
	err := dec.Decode(&has)
	if syntax := (*json.SyntaxError)(nil); errors.As(err, &syntax) {
		// The parser runs on into the next recording before it notices a missing end.
		if bytes.Contains(r.Data[:syntax.Offset], []byte("\n{\"release\"")) ||
			bytes.HasSuffix(r.Data[:syntax.Offset], []byte("\n{")) {
			err = io.ErrUnexpectedEOF
		}
	}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the recording that begins here is cut short")
	case err != nil:
		return err
	case bool(has.World), bool(has.Scenario):
		r.kind = loopKind
	case bool(has.Steps):
		r.kind = providerKind
	default:
		return errors.New(`not a recording: it has none of "steps", "world" and "scenario"`)
	}
	r.Data = r.Data[:dec.InputOffset()]
	return nil
}

// locate puts the file and line in front of an error about Data.
func (r Recording) locate(err error) error {
	var (
		syntax    *json.SyntaxError
		wrongType *json.UnmarshalTypeError
		step      *stepError
		offset    int64
	)
	switch {
	case errors.As(err, &syntax):
		offset, err = syntax.Offset-1, fmt.Errorf("not valid JSON: %w", syntax)
	case errors.As(err, &wrongType):
		key := wrongType.Field[strings.LastIndexByte(wrongType.Field, '.')+1:]
		offset, err = wrongType.Offset, fmt.Errorf("%q must be %s; found %s",
			key, describe(wrongType.Type), wrongType.Value)
	case errors.As(err, &step):
		offset = stepOffset(r.Data, step.index)
	}
	before := r.Data[:min(max(offset, 0), int64(len(r.Data)))]
	return fmt.Errorf("%s:%d: %w", r.File, r.Line+lineBreaks(before), err)
}

// describe names a type as one who writes JSON knows it.
func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "a string"
	case reflect.Slice:
		return "an array"
	case reflect.Struct, reflect.Map:
		return "an object"
	default:
		return "a whole number"
	}
}

// stepOffset returns where a step begins in a provider recording, or 0.
func stepOffset(data []byte, index int) int64 {
	var r struct{ Steps []json.RawMessage }
	if json.Unmarshal(data, &r) != nil {
		return 0
	}
	end := 0
	for _, step := range r.Steps[:index+1] {
		end += bytes.Index(data[end:], step) + len(step)
	}
	return int64(end - len(r.Steps[index]))
}
