package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/azscalesim/azscalesim/internal/files/safefile"
	"github.com/azscalesim/azscalesim/internal/text/term"
)

// stdoutName is the name of standard output in a flag that takes a file.
const stdoutName = "-"

// fileValue is the value of a flag that names an output file.
type fileValue struct {
	path       *string
	extensions []string
}

func (v fileValue) String() string { return *v.path }
func (v fileValue) Type() string   { return "file" }

func (v fileValue) Set(path string) error {
	extension := strings.TrimPrefix(strings.ToLower(filepath.Ext(path)), ".")
	if path != stdoutName && len(v.extensions) > 0 && !slices.Contains(v.extensions, extension) {
		return fmt.Errorf("the name must end in .%s, or be - for standard output", strings.Join(v.extensions, " or ."))
	}
	*v.path = path
	return nil
}

// fileFlag adds a flag that names an output file, with one of the extensions if any are given.
func fileFlag(cmd *cobra.Command, path *string, name, usage string, extensions ...string) {
	cmd.Flags().Var(fileValue{path, extensions}, name, usage)
	_ = cmd.MarkFlagFilename(name, extensions...)
}

// streams are the files behind standard input, output and error. Each is nil if it is no file.
type streams struct{ in, out, err fs.FileInfo }

type streamsKey struct{}

func withStreams(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) context.Context {
	stat := func(stream any) (info fs.FileInfo) {
		if f, ok := stream.(*os.File); ok {
			info, _ = f.Stat()
		}
		return info
	}
	return context.WithValue(ctx, streamsKey{}, streams{stat(stdin), stat(stdout), stat(stderr)})
}

// A destination is where an output goes: to standard output, to standard error or to a file.
type destination struct {
	stdout, stderr bool
	file           *safefile.Output // nil for "-"
}

// findDestination refuses standard input and the other inputs, under whatever name.
func findDestination(cmd *cobra.Command, path string, inputs []string) (d destination, err error) {
	std, _ := cmd.Context().Value(streamsKey{}).(streams)
	is := func(file fs.FileInfo) bool { return safefile.Same(std.out, file) }
	if path != stdoutName {
		if d.file, err = safefile.Find(path); err != nil {
			return d, err
		}
		is = d.file.Is
	}
	d.stdout, d.stderr = path == stdoutName || is(std.out), is(std.err)

	isInput := slices.ContainsFunc(inputs, func(input string) bool {
		info, err := os.Stat(input)
		return err == nil && is(info)
	})
	// What is written to a socket does not come back from it.
	isStdin := is(std.in) && std.in.Mode()&fs.ModeSocket == 0
	if isInput || isStdin {
		return d, fmt.Errorf("cannot write %s: it is also an input", path)
	}
	return d, nil
}

func (d destination) overlaps(other destination) bool {
	if d.stdout || other.stdout {
		return d.stdout && other.stdout
	}
	return d.file.Overlaps(other.file)
}

// planOutputs checks a command's outputs before any work is done. If one of them takes
// standard output, the command's text moves to standard error.
func planOutputs(cmd *cobra.Command, args []string) error {
	if out := cmd.Flags().Lookup("out"); out != nil && out.Value.String() == stdoutName {
		return errors.New("--out names a folder, so it cannot be standard output; write ./- for a folder of that name")
	}
	var names []string
	var taken []destination
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
		names, taken = []string{"json"}, []destination{{stdout: true}}
	}
	var files []*pflag.Flag
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if _, ok := flag.Value.(fileValue); ok {
			files = append(files, flag)
		}
	})
	for _, flag := range files {
		d, err := findDestination(cmd, flag.Value.String(), args)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(taken, d.overlaps); i >= 0 {
			where := flag.Value.String()
			if d.stdout {
				where = "standard output"
			}
			const format = "--%s and --%s would both write to %s; give each a file of its own"
			return fmt.Errorf(format, names[i], flag.Name, where)
		}
		names, taken = append(names, flag.Name), append(taken, d)
		if d.stdout {
			cmd.SetOut(cmd.ErrOrStderr())
		}
	}
	return nil
}

// writeOutput writes a file that the user named as output, and says so on
// standard error. It refuses to write over one of the inputs.
func writeOutput(cmd *cobra.Command, path string, inputs []string, write func(io.Writer) error) error {
	d, err := findDestination(cmd, path, inputs)
	switch {
	case err != nil:
		return err
	case d.stdout:
		return write(cmd.Root().OutOrStdout())
	case d.stderr:
		return write(cmd.ErrOrStderr())
	}
	// Ctrl-C fails the write, so that no half-written file is left behind.
	ctx, stop := interruptible(cmd)
	defer stop()
	replaced, err := d.file.Write(func(w io.Writer) error { return write(stoppableWriter{ctx, w}) })
	if err != nil {
		return err
	}
	verb := "wrote"
	if replaced {
		verb = "replaced"
	}
	fmt.Fprintln(cmd.ErrOrStderr(), verb, term.Line(path))
	return nil
}

// stoppableWriter fails once its context has ended.
type stoppableWriter struct {
	ctx context.Context
	w   io.Writer
}

func (s stoppableWriter) Write(p []byte) (int, error) {
	if s.ctx.Err() != nil {
		return 0, errors.New("interrupted")
	}
	return s.w.Write(p)
}
