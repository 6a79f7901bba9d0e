package main

import (
	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/explore/suite"
	"github.com/azscalesim/azscalesim/internal/files/load"
	"github.com/azscalesim/azscalesim/internal/text/term"
)

func newTestCommand() *cobra.Command {
	var junit string
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Check that scenarios and their variants give what they expect",
		Long: `Replay every scenario and variant, and compare it with its expect. With no expect,
no violation is expected. A PATH is a scenario or a folder of them; with none, the
built-ins are tested.`,
		Example: `  simrun test
  simrun test incidents/ ours.yaml --junit results.xml`,
		ValidArgsFunction: completeScenarios,
		RunE: func(cmd *cobra.Command, args []string) error {
			cases, err := suite.Run(cmd.Context(), load.Each(args, cmd.InOrStdin()))
			if err != nil {
				return err
			}
			var inputs []string
			for _, c := range cases {
				inputs = append(inputs, c.Source.Path)
				for _, warning := range c.Warnings {
					warn(cmd, c.Name()+": "+warning)
				}
			}
			cases.WriteText(cmd.OutOrStdout(), term.PaletteFor(cmd.OutOrStdout()))
			if cmd.Flags().Changed("junit") {
				if err := writeOutput(cmd, junit, inputs, cases.WriteJUnit); err != nil {
					return err
				}
			}
			if err := cases.Err(); err != nil {
				return err
			}
			return expected(cases.Failed() == 0)
		},
	}
	fileFlag(cmd, &junit, "junit", "also write the results to `FILE` as JUnit XML")
	return cmd
}
