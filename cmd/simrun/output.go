package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/text/term"
)

// warn prints a warning on standard error.
func warn(cmd *cobra.Command, text string) {
	fmt.Fprintln(cmd.ErrOrStderr(), "warning:", term.Lines(text))
}

// printJSON prints the result of --json.
func printJSON(cmd *cobra.Command, result any) error {
	compact, err := json.Marshal(result)
	if err != nil {
		return err
	}
	return printIndented(cmd, compact)
}

func printIndented(cmd *cobra.Command, compact []byte) error {
	var text bytes.Buffer
	if err := json.Indent(&text, compact, "", "  "); err != nil {
		return err
	}
	text.WriteByte('\n')
	_, err := text.WriteTo(cmd.OutOrStdout())
	return err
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
	if !asJSON {
		result.WriteText(cmd.OutOrStdout(), term.PaletteFor(cmd.OutOrStdout()))
		return nil
	}
	compact, err := result.MarshalJSON() // json.Marshal would make two more copies of a large result
	if err != nil {
		return err
	}
	return printIndented(cmd, compact)
}
