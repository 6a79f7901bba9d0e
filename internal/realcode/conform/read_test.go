package conform

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func oneLine(t testing.TB) string {
	var b bytes.Buffer
	require.NoError(t, json.Compact(&b, []byte(oneOfEach)))
	return b.String()
}

func gzipped(t *testing.T, text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, err := w.Write([]byte(text))
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return b.String()
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	line := oneLine(t)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(line + "\r\n" + line)
	require.NoError(t, err)
	for name, c := range map[string]struct {
		text  string
		lines []int
	}{
		"indented":       {oneOfEach + "\n" + oneOfEach, []int{1, 18}},
		"lines":          {line + "\n" + line + "\n", []int{1, 2}},
		"blank lines":    {"\n" + line + "\n \n\n" + line + "\n\n", []int{2, 5}},
		"BOM and CRLF":   {"\ufeff" + line + "\r\n\r\n" + line + "\r\n", []int{1, 3}},
		"joined by cat":  {"\ufeff" + line + "\n\ufeff" + line, []int{1, 2}},
		"UTF-16":         {utf16, []int{1, 2}},
		"gzip":           {gzipped(t, "\ufeff"+line), []int{1}},
		"two gzip files": {gzipped(t, line+"\n") + gzipped(t, line), []int{1, 2}},
	} {
		t.Run(name, func(t *testing.T) {
			recordings, err := ReadFrom("file", strings.NewReader(c.text))
			require.NoError(t, err)
			var lines []int
			for _, rec := range recordings {
				lines = append(lines, rec.Line)
				assert.True(t, replayText(t, string(rec.Data)).Exact)
			}
			assert.Equal(t, c.lines, lines)
		})
	}
}

func firstError(text string) error {
	recordings, err := ReadFrom("f", strings.NewReader(text))
	for _, rec := range recordings {
		if _, err := rec.Replay(); err != nil {
			return err
		}
	}
	return err
}

func TestMalformedRecordings(t *testing.T) {
	line := oneLine(t)
	with := func(old, changed string) string { return strings.Replace(oneOfEach, old, changed, 1) }
	for _, c := range []struct{ text, want string }{
		{" \n", "f: no recordings: the file is empty"},
		{"# Title", "f:1: not a recording: expected a JSON object"},
		{line + "\n{}", `f:2: not a recording: it has none of "steps", "world" and "scenario"`},
		{line + "\n" + line[:200], "f:2: the recording that begins here is cut short"},
		{line[:len(line)-2] + "\n" + line, "f:1: the recording that begins here is cut short"},
		{line[:len(line)-2] + ",\n" + line + "\n" + line, "f:1: the recording that begins here is cut short"},
		{line[:5] + "\n" + line, "f:1: not valid JSON: invalid character '\\n' in string"},
		{gzipped(t, line)[:100], "f: cannot unpack it: unexpected EOF"},
		{with(`"size": 2,`, `"size": 2,,`), "f:8: not valid JSON: invalid character ','"},
		{with(`"size": 2`, `"size": "2"`), `f:8: "size" must be a whole number; found string`},
		{with(`"size": 2`, `"size": 2.5`), `f:8: "size" must be a whole number; found number 2.5`},
		{with(`"found": true`, `"found": 1`), `f:10: "found" must be true or false; found number`},
		{with(`"ids": [0]`, `"ids": 0`), `f:10: "ids" must be an array; found number`},
		{with(`"1.36.1"`, `1.36`), `f:1: "release" must be a string; found number`},
		{with(`{"operation": 1}`, `1`), `f:13: "reply" must be an object; found number`},
		{with(`"1.36.1"`, `""`), "f:1: the recording names no release"},
		{with(`"1.36.1"`, `"1.36.9"`), `f:1: unknown release "1.36.9"`},
		{with(`"1.36.1"`, `"1.19.1"`), "f:1: the scale-set provider of 1.19.1 is not modelled"},
		{with(`enableVMSSEtag`, `enableVMSEtag`), `did you mean "enableVMSSEtag"?`},
		{with(`"min": 1`, `"min": 11`), "f:1: the pool has a min of 11 and a max of 10"},
		{`{"release": "1.28.6", "steps": []}`, "f:1: the recording has no steps"},
		{with(`"Start"`, `"Wait"`), "f:4: step 1: the first step, and no other, must be Start"},
		{with(`"Nodes"`, `"Start"`), "f:9: step 3: the first step, and no other, must be Start"},
		{"\n" + with(`"Nodes"`, `"Node"`), `f:10: step 3: unknown "do" "Node"; did you mean "Nodes"?`},
		{with(`"setCapacity"`, `"setCapacty"`), `f:12: step 6: unknown "api" "setCapacty"; did you mean "setCapacity"?`},
		{with(`"at": 2000`, `"at": 999`), `f:10: step 4: "at" goes back from 1000 to 999`},
		{with(`59999`, `9000000000000000000`), "f:17: step 9: \"at\" is 9000000000000000000 milliseconds, which is over ten years"},
		{with(`"ids": [0], `, ``), "f:10: step 4: HasInstance takes one id, not 0"},
	} {
		assert.ErrorContains(t, firstError(c.text), c.want)
	}
}

func TestFolder(t *testing.T) {
	dir, line := t.TempDir(), oneLine(t)
	write := func(name, text string) {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	}
	for _, name := range []string{"README.md", "logs/a.v3.log.gz", "._a.json", ".git/b.json"} {
		write(name, "not a recording")
	}
	_, err := Read(dir)
	require.ErrorContains(t, err, dir+": no recordings")

	write("a.json", line)
	write("b/c.JSONL", line+"\n"+`{"world": {}}`)
	write("b/d.jsonl.gz", gzipped(t, line))
	recordings, err := Read(dir)
	require.NoError(t, err)
	var found []string
	for _, rec := range recordings {
		found = append(found, fmt.Sprintf("%s:%d %s",
			filepath.ToSlash(strings.TrimPrefix(rec.File, dir)), rec.Line, rec.kind))
	}
	assert.Equal(t, []string{"/a.json:1 provider", "/b/c.JSONL:1 provider", "/b/c.JSONL:2 loop", "/b/d.jsonl.gz:1 provider"}, found)

	write("e.json", "{")
	_, err = Read(dir)
	assert.ErrorContains(t, err, "e.json:1: the recording that begins here is cut short")
	_, err = Read(filepath.Join(dir, "absent"))
	assert.ErrorIs(t, err, os.ErrNotExist)
}

func FuzzRecording(f *testing.F) {
	f.Add(oneOfEach)
	f.Add(oneLine(f))
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(strings.ToLower(text), "world") {
			return // a loop recording may ask for a run of any length
		}
		if err := firstError(text); err != nil {
			assert.Regexp(t, `^f(:\d+)?: `, err.Error())
		}
	})
}
