package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
)

// These are set for a release, as with -ldflags "-X main.version=v1.2.3".
var version, commit string

func buildVersion() string {
	info, _ := debug.ReadBuildInfo()
	return describeBuild(version, commit, cmp.Or(info, &debug.BuildInfo{}))
}

// describeBuild takes from what the Go toolchain recorded whatever the release did not set.
func describeBuild(version, commit string, info *debug.BuildInfo) string {
	version = cmp.Or(version, info.Main.Version, "(devel)")
	if commit = cmp.Or(commit, recordedCommit(info.Settings)); commit == "" {
		return version
	}
	return fmt.Sprintf("%s (commit %s, %s, %s/%s)", version, commit, info.GoVersion, runtime.GOOS, runtime.GOARCH)
}

func recordedCommit(settings []debug.BuildSetting) (commit string) {
	for _, s := range settings {
		if s.Key == "vcs.revision" {
			commit = fmt.Sprintf("%.12s", s.Value)
		}
	}
	if slices.Contains(settings, debug.BuildSetting{Key: "vcs.modified", Value: "true"}) {
		commit += "-dirty"
	}
	return commit
}
