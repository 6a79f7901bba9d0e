package main

import (
	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/scenarios"
)

func newSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a scenario, for completion in editors",
		Long: `Print the JSON Schema of a scenario file. An editor with the YAML language server
completes and checks a scenario whose first line points to it:

  # yaml-language-server: $schema=scenario.schema.json`,
		Example: `  simrun schema > scenario.schema.json`,
		Args:    argCount(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := cmd.OutOrStdout().Write(scenarios.Schema())
			return err
		},
	}
}
