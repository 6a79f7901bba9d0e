package simtest_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/azscalesim/azscalesim/internal/proptest"
)

func TestMain(m *testing.M) {
	// Some properties are meant to fail, and a saved failure would be tried first next time.
	proptest.Set("nofailfile", "true")
	proptest.Main(m)
}

// t stands in the examples for a test's *testing.T. A failure shows in their output.
var t = &transcript{print: true}

// transcript is a rapid.TB that keeps what a failing test would have said.
type transcript struct {
	rapid.TB
	strings.Builder
	print, failed bool
}

// stopped is how a transcript leaves the function that failed.
type stopped struct{}

func (*transcript) Helper()        {}
func (*transcript) Name() string   { return "transcript" }
func (t *transcript) Failed() bool { return t.failed }

// FailNow lets an example go on, as a panic would hide its output.
func (t *transcript) FailNow() {
	if !t.print {
		panic(stopped{})
	}
}

func (t *transcript) Logf(format string, args ...any) { fmt.Fprintf(t, format+"\n", args...) }

func (t *transcript) Errorf(format string, args ...any) {
	t.failed = true
	t.Logf(format, args...)
	if t.print {
		fmt.Print(t.String())
	}
}

func (t *transcript) Fatalf(format string, args ...any) {
	t.Errorf(format, args...)
	t.FailNow()
}

// failure runs a test that should fail, and returns what it said: nothing if it passed.
func failure(test func(t *transcript)) (said string) {
	var t transcript
	defer func() {
		if p := recover(); p != nil && p != (stopped{}) {
			panic(p)
		}
		if t.failed {
			said = t.String()
		}
	}()
	test(&t)
	return ""
}
