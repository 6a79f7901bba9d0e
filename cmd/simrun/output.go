package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/files/safefile"
	"github.com/azscalesim/azscalesim/internal/text/term"
)

// warn prints a warning on standard error.
func warn(cmd *cobra.Command, text string) {
	fmt.Fprintln(cmd.ErrOrStderr(), "warning:", term.Lines(text))
}

// printJSON prints the result of --json.
func printJSON(cmd *cobra.Command, result any) error {
	enc := json.NewEncoder(cmd.OutOrStdout())
	enc.SetIndent("", "  ")
	return enc.Encode(result)
}

// writeOutput writes a file that the user named as output, and says so on
// standard error. It refuses to write over one of the inputs.
func writeOutput(cmd *cobra.Command, path string, inputs []string, write func(io.Writer) error) error {
	replaced, err := safefile.Replace(path, inputs, write)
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

// interruptible is for a command that has something to say after Ctrl-C: the
// first one cancels the context, and a second ends the process.
func interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// printable is a result with a form for people and one for programs.
type printable interface {
	WriteText(io.Writer, term.Palette)
	json.Marshaler
}

func show(cmd *cobra.Command, result printable, asJSON bool) error {
	if asJSON {
		return printJSON(cmd, result)
	}
	result.WriteText(cmd.OutOrStdout(), term.PaletteFor(cmd.OutOrStdout()))
	return nil
}
