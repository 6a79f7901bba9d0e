package main

import (
	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/files/load"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/scenarios"
)

func newListCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "list",
		Short:             "List the built-in scenarios",
		Example:           "  simrun list",
		Args:              argCount(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			builtins, err := load.All(nil, nil)
			if err != nil {
				return err
			}
			p := term.NewPage(cmd.OutOrStdout(), term.PaletteFor(cmd.OutOrStdout()))
			var rows [][]term.Cell
			for _, b := range builtins {
				rows = append(rows, []term.Cell{
					{Text: b.Path, Paint: p.Bold}, {Text: b.Scenario.Autoscaler.Release}, {Text: b.Scenario.About},
				})
			}
			p.Table("", rows)
			return nil
		},
	}
}

func newShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show NAME",
		Short: "Print the YAML of a built-in scenario",
		Example: `  simrun show size-drift
  simrun show size-drift > ours.yaml   # a start for your own`,
		Args:      argCount(1, 1),
		ValidArgs: scenarios.Builtins(),
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := scenarios.BuiltinText(args[0])
			if err != nil {
				return err
			}
			_, err = cmd.OutOrStdout().Write(text)
			return err
		},
	}
}
