package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/azscalesim/azscalesim/internal/files/load"
	"github.com/azscalesim/azscalesim/internal/text/term"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

// completeScenarios offers the built-ins. Where none fits, the shell offers files.
func completeScenarios(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return startingWith(typed, scenarios.Builtins()), cobra.ShellCompDirectiveDefault
}

// completeList completes the last item of a list.
func completeList[T ~string](items func() []T) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		earlier := typed[:strings.LastIndex(typed, ",")+1]
		var offers []string
		for _, item := range items() {
			offers = append(offers, earlier+string(item))
		}
		return startingWith(typed, offers), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}

var completeReleases = completeList(func() (names []string) {
	for _, r := range append(release.All(), release.AKSVersions()...) {
		names = append(names, r.Name)
	}
	return names
})

func completeVariants(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var names []string
	for _, v := range typedScenario(args).Variants {
		names = append(names, v.Name)
	}
	return startingWith(typed, names), cobra.ShellCompDirectiveNoFileComp
}

// completeChanges completes a path=value.
func completeChanges(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	directive := cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	if !strings.Contains(typed, "=") {
		directive |= cobra.ShellCompDirectiveNoSpace
	}
	offers := typedScenario(args).Complete(typed)
	return slices.DeleteFunc(offers, func(offer string) bool { return offer != term.Line(offer) }), directive
}

// completeAxes completes a path=a,b.
func completeAxes(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	path, values, hasValues := strings.Cut(typed, "=")
	if !hasValues {
		return completeChanges(cmd, args, typed)
	}
	earlier := values[:strings.LastIndex(values, ",")+1]
	offers, directive := completeChanges(cmd, args, path+"="+values[len(earlier):])
	for i, offer := range offers {
		offers[i] = path + "=" + earlier + strings.TrimPrefix(offer, path+"=")
	}
	return offers, directive | cobra.ShellCompDirectiveNoSpace
}

// typedScenario returns the SCENARIO on the command line, or an empty one if that cannot be read.
func typedScenario(args []string) *scenarios.Scenario {
	if len(args) > 0 {
		if s, err := load.Scenario(args[0], strings.NewReader("")); err == nil {
			return s
		}
	}
	return scenarios.New()
}

func startingWith(typed string, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.HasPrefix(name, typed) })
}
