package main

import (
	"math"

	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/realcode/conform"
	"github.com/azscalesim/azscalesim/internal/text/term"
)

func newConformCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "conform RECORDING...",
		Short: "Check the models against recordings of the real autoscaler",
		Long: `Check the models against recordings of the real autoscaler.

A RECORDING is a .json, .jsonl or .jsonl.gz file, a folder of them, or - for
standard input. A recording of the provider must match in every call, answer,
error and size. One of the main loop must match within its tolerances, and is
counted as exact if it matches to the second.`,
		Example: "  simrun conform testdata/recordings",
		Args:    argCount(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, paths []string) error {
			var summary conform.Summary
			for _, path := range paths {
				recordings, err := readRecordings(cmd, path)
				if err != nil {
					return err
				}
				if err := summary.Replay(recordings); err != nil {
					return err
				}
			}
			summary.WriteText(cmd.OutOrStdout(), term.PaletteFor(cmd.OutOrStdout()))
			return expected(summary.Conforms())
		},
	}
}

func readRecordings(cmd *cobra.Command, path string) ([]conform.Recording, error) {
	if path == "-" {
		return conform.ReadFrom("standard input", cmd.InOrStdin())
	}
	return conform.Read(path)
}
