// Package vmsize knows Azure's VM sizes.
package vmsize

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// Size is a VM size.
type Size struct {
	// Name is spelled as Azure does: Standard_D4s_v3.
	Name       string
	CPUs, GPUs int64
	Memory     int64 // in bytes
	// BilledCPUs is more than CPUs in a constrained size, such as Standard_E8-4s_v3. Quota
	// counts it, and so does the autoscaler's own table.
	BilledCPUs int64
	// Since is the first generation of the autoscaler's own table that has the size.
	Since Generation
}

// Generation counts the times that upstream has added to its table of sizes.
type Generation int

var (
	member = regexp.MustCompile(`^(\d+)(?:=(\d+))?(?::([\d.]+))?(?:\+(\d+))?$`)
	// constraint is the "-4" of Standard_E8-4s_v3.
	constraint = regexp.MustCompile(`-(\d{1,3})`)
)

var byName = sync.OnceValue(func() map[string]Size {
	sizes := map[string]Size{}
	for _, s := range all {
		for text := range strings.FieldsSeq(s.members) {
			number, size := s.parse(text)
			for name := range strings.FieldsSeq(s.names) {
				name = strings.Replace(name, "#", number, 1)
				size.Name = "Standard_" + name
				sizes[strings.ToLower(name)] = size
			}
		}
	}
	return sizes
})

func (s *series) parse(text string) (number string, size Size) {
	m := member.FindStringSubmatch(text)
	size.CPUs, _ = strconv.ParseInt(m[1], 10, 64)
	if m[2] != "" {
		size.CPUs, _ = strconv.ParseInt(m[2], 10, 64)
	}
	size.Memory = size.CPUs * int64(s.gibPerCPU) << 30
	if gib, err := strconv.ParseFloat(m[3], 64); err == nil {
		size.Memory = int64(gib * (1 << 30))
	}
	size.GPUs, _ = strconv.ParseInt(m[4], 10, 64)
	size.BilledCPUs, size.Since = size.CPUs, s.since
	return m[1], size
}

// Lookup finds a size by its name, in any letter case, with or without "Standard_".
func Lookup(name string) (Size, bool) {
	name = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), "standard_")
	name, promo := strings.CutSuffix(name, "_promo")
	at := constraint.FindStringSubmatchIndex(name)
	base := name
	if at != nil {
		base = name[:at[0]] + name[at[1]:]
	}
	size, ok := byName()[base]
	if ok && at != nil {
		size.CPUs, _ = strconv.ParseInt(name[at[2]:at[3]], 10, 64)
		cut := len("Standard_") + at[0]
		size.Name = size.Name[:cut] + name[at[0]:at[1]] + size.Name[cut:]
	}
	if promo {
		size.Name += "_Promo"
	}
	if !ok || size.CPUs == 0 || size.CPUs > size.BilledCPUs {
		return Size{}, false
	}
	return size, true
}
