// Command simrun replays scenarios of the Kubernetes cluster-autoscaler against a
// simulated Azure. This package holds flags and exit codes; the work is done elsewhere.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/azscalesim/azscalesim/internal/text/term"
)

// The exit statuses.
const (
	exitExpected   = 0
	exitUnexpected = 1
	exitBadInput   = 2
)

// errUnexpected is what a command returns once it has printed a result that is
// not as expected. Any other error is printed, and exits with exitBadInput.
var errUnexpected = errors.New("not as expected")

// expected returns errUnexpected, unless the result was as expected.
func expected(ok bool) error {
	if ok {
		return nil
	}
	return errUnexpected
}

func main() {
	// A reader that leaves early must not stop us half-way through the files that we write.
	signal.Ignore(syscall.SIGPIPE)
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run is the whole program. It returns the exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	out := term.NewOutput(stdout)
	root := newRootCommand()
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	root.SetIn(stdin)
	root.SetOut(out)
	root.SetErr(stderr)

	err := root.ExecuteContext(withStreams(ctx, stdin, stdout, stderr))
	if out.Err() != nil {
		err = fmt.Errorf("cannot write the result: %w", out.Err())
	}
	switch {
	case err == nil:
		return exitExpected
	case errors.Is(err, errUnexpected):
		return exitUnexpected
	default:
		fmt.Fprintln(stderr, "simrun:", term.Lines(err.Error()))
		return exitBadInput
	}
}
