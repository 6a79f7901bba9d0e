package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/files/load"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

// completeScenarios offers the built-ins. Where none fits, the shell offers files.
func completeScenarios(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return startingWith(typed, scenarios.Builtins()), cobra.ShellCompDirectiveDefault
}

// completeReleases also completes the last item of a list.
func completeReleases(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	earlier := typed[:strings.LastIndex(typed, ",")+1]
	var names []string
	for _, r := range append(release.All(), release.AKSVersions()...) {
		names = append(names, earlier+r.Name)
	}
	return startingWith(typed, names), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

func completeVariants(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var names []string
	if len(args) > 0 {
		if s, err := load.Scenario(args[0], strings.NewReader("")); err == nil {
			for _, v := range s.Variants {
				names = append(names, v.Name)
			}
		}
	}
	return startingWith(typed, names), cobra.ShellCompDirectiveNoFileComp
}

func startingWith(typed string, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.HasPrefix(name, typed) })
}
