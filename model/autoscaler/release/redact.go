package release

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var ignoredValue = sync.OnceValue(func() *regexp.Regexp {
	keys := strings.Join(slices.DeleteFunc(ConfigKeys(), Modelled), "|")
	return regexp.MustCompile(`(?i)(\b(?:` + keys + `)["']?\s*(?:=|:\s*))(?:"(?:\\.|[^"])*"|'[^']*'|[^,}]+)`)
})

// Redact takes the values of ignored config keys, which may be secrets, out of a
// change such as autoscaler.config.tenantId=VALUE. That changes no result.
func Redact(change string) string {
	if !strings.HasPrefix(strings.ToLower(strings.TrimSpace(change)), "autoscaler") {
		return change
	}
	if path, _, _ := strings.Cut(change, "="); ignoredValue().MatchString(path + "=x") {
		return path + "=omitted"
	}
	return ignoredValue().ReplaceAllString(change, "${1}omitted")
}
