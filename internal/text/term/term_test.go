package term

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestUsersTextCannotSteerATerminal(t *testing.T) {
	for text, want := range map[string]string{
		"节点池 <a&b> \"é\" \\": "节点池 <a&b> \"é\" \\",
		"a\x1b[2Jb":          `a\x1b[2Jb`,
		"a\r\nb\tc":          `a\r\nb\tc`,
		"\u009b\u202e\xff":   `\u009b\u202e\xff`,
	} {
		assert.Equal(t, want, Line(text))
	}
	assert.Equal(t, "a\\r\nb\tc\\a", Lines("a\r\nb\tc\a"))
}

func TestCommand(t *testing.T) {
	assert.Equal(t, `run a/b.yaml x=1,2 'my file' '' '$HOME' 'it'\''s' 'a=[b]'`,
		Command("run", "a/b.yaml", "x=1,2", "my file", "", "$HOME", "it's", "a=[b]"))
}

func TestTableAlignsWrapsAndEscapes(t *testing.T) {
	var out bytes.Buffer
	NewPage(&out, Palette{}).Table("  ", [][]Cell{
		Plain("é", "", "short"), Plain("a\nb", "", strings.Repeat("word ", 20)),
	})
	assert.Equal(t, "  é     short\n  a\\nb  "+strings.Repeat("word ", 17)+"word\n        word word\n", out.String())
}

func TestWideAndCombiningLettersKeepColumnsStraight(t *testing.T) {
	var out bytes.Buffer
	NewPage(&out, Palette{}).Table("", [][]Cell{Plain("节点", "x"), Plain("e\u0301", "y"), Plain("abc", "z")})
	assert.Equal(t, "节点  x\ne\u0301     y\nabc   z\n", out.String())
	assert.Equal(t, []string{"节点", "节点 a"}, Wrap("节点 节点 a", 6))
}

func TestColourTakesNoRoom(t *testing.T) {
	var out bytes.Buffer
	p := NewPage(&out, Palette{on: true})
	p.Table("", [][]Cell{{{"a", p.Good}, {Text: "x"}}, Plain("bbb", "y")})
	assert.Equal(t, "\x1b[32ma\x1b[0m    x\nbbb  y\n", out.String())
}

func TestNoColourOffATerminal(t *testing.T) {
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	require.NoError(t, err)
	defer null.Close()
	assert.Equal(t, "x", PaletteFor(NewOutput(null)).Bad("x"))
	assert.Equal(t, "x", PaletteFor(&bytes.Buffer{}).Bad("x"))
}
