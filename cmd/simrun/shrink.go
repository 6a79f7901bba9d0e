package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/explore/search"
)

func newShrinkCommand() *cobra.Command {
	var f scenarioFlags
	var names []string
	cmd := &cobra.Command{
		Use:   "shrink SCENARIO",
		Short: "Print the smallest scenario that breaks the same invariants",
		Long: `Drop pools, workloads, faults, events and settings, then make the numbers small and round,
for as long as the same invariants break for the same causes. The result has an expect,
so it is a regression test. Ctrl-C prints the smallest so far.`,
		Example: "  simrun shrink size-drift --invariant scale-up-never-shrinks > small.yaml",
		Args:    argCount(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			only, err := parseInvariants(names)
			if err != nil {
				return err
			}
			s, err := f.load(cmd, args[0])
			if err != nil {
				return err
			}
			ctx, stop := interruptible(cmd)
			defer stop()
			small, err := search.Smallest(ctx, s, only)
			switch {
			case err != nil:
				return err
			case small == nil && len(only) > 0:
				return fmt.Errorf("nothing to shrink: the scenario does not break %s",
					strings.Join(words(names), " or "))
			case small == nil:
				return errors.New("nothing to shrink: the scenario breaks no invariant")
			}
			if ctx.Err() != nil {
				warn(cmd, "interrupted: this is the smallest so far")
			}
			_, err = cmd.OutOrStdout().Write(small.YAML())
			return err
		},
	}
	f.addConditions(cmd)
	f.addVariant(cmd)
	f.addSeed(cmd)
	cmd.Flags().StringSliceVar(&names, "invariant", nil,
		"keep only this `invariant` broken, not all that are; may be repeated")
	return cmd
}
