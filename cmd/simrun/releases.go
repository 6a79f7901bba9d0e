package main

import (
	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/report/releasetable"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
)

func newReleasesCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "releases [RELEASE]",
		Short: "Show the release table, or one release's behaviours and defaults",
		Long: `Show the upstream releases that are modelled, whether each one's provider and main loop
are checked against recordings or derived from the tagged source, and how it differs from the one before.
With a RELEASE, show all its behaviours with their meaning, and its flags and config keys.`,
		Example: `  simrun releases
  simrun releases 1.28.6
  simrun releases --json`,
		Args:              argCount(0, 1),
		ValidArgsFunction: completeReleases,
		RunE: func(cmd *cobra.Command, args []string) error {
			shown := release.All()
			if len(args) == 1 {
				r, err := release.Lookup(args[0])
				if err != nil {
					return err
				}
				shown = []*release.Release{r}
			}
			rows := releasetable.Rows(shown)
			switch {
			case asJSON:
				return printJSON(cmd, rows)
			case len(args) == 1:
				rows[0].Write(cmd.OutOrStdout())
			default:
				releasetable.Write(cmd.OutOrStdout(), rows)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array with an object for each release")
	return cmd
}
