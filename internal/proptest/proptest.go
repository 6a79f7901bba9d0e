// Package proptest sets up rapid for this project's property tests.
package proptest

import (
	"flag"
	"os"
	"testing"

	_ "pgregory.net/rapid"
)

// Deep reports whether a deep run, or another seed, is asked for.
func Deep() bool { return os.Getenv("RAPID_CHECKS") != "" || os.Getenv("RAPID_SEED") != "" }

// Main runs a package's tests. Unless the run is [Deep], its properties draw the same
// cases each time. The command line is parsed later, and so still wins.
func Main(m *testing.M) {
	if !Deep() {
		Set("seed", "1")
	}
	m.Run()
}

// Set changes one of rapid's settings, which it has only as flags.
func Set(name, value string) {
	if err := flag.Set("rapid."+name, value); err != nil {
		panic(err)
	}
}
