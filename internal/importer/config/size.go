package config

import (
	"regexp"
	"strconv"
	"strings"
)

// Size is what the name of a VM size tells.
type Size struct {
	// Name is put together from the parts that were understood.
	Name      string
	CPUs, MiB int
	// Guessed says that the family's memory is not known, and 4 GiB a CPU is assumed.
	Guessed bool
}

// sizeName follows Azure's "VM sizes naming conventions": the family, the CPUs, those
// left by a constraint, features, an accelerator and the version.
var sizeName = regexp.MustCompile(`(?i)^(?:standard_)?([a-z]{1,3})(\d{1,3})(?:-(\d{1,3}))?([a-z]{0,6})(?:_([a-z]{1,2}\d{1,3}x?))??(?:_v(\d))?(?:_promo)?$`)

// The first D sizes have a rank in place of the CPUs. These are their CPUs and GiB.
var rankedD = map[int][2]float64{
	1: {1, 3.5}, 2: {2, 7}, 3: {4, 14}, 4: {8, 28}, 5: {16, 56}, 11: {2, 14}, 12: {4, 28}, 13: {8, 56}, 14: {16, 112}, 15: {20, 140},
}

// The first B sizes that do not have 4 GiB a CPU, and the sizes with GPUs.
var listedGiB = map[string]float64{
	"b1ls": 0.5, "b1s": 1, "b1ms": 2, "b2s": 4,
	"nc6": 56, "nc12": 112, "nc24": 224, "nv6": 56, "nv12": 112, "nv24": 224,
	"nc6s_v2": 112, "nc12s_v2": 224, "nc24s_v2": 448, "nc6s_v3": 112, "nc12s_v3": 224, "nc24s_v3": 448,
	"nc4as_t4_v3": 28, "nc8as_t4_v3": 56, "nc16as_t4_v3": 110, "nc64as_t4_v3": 440,
	"nc24ads_a100_v4": 220, "nc48ads_a100_v4": 440, "nc96ads_a100_v4": 880,
}

// parseSize returns nil for a name that is not of Azure's form.
func parseSize(name string) *Size {
	m := sizeName.FindStringSubmatch(name)
	if m == nil {
		return nil
	}
	family, features := strings.ToLower(m[1]), strings.ToLower(m[4])
	cpus, _ := strconv.Atoi(m[2])
	version, _ := strconv.Atoi(m[6])
	s := &Size{Name: m[0], CPUs: cpus}
	gib, listed := listedGiB[strings.TrimPrefix(strings.ToLower(name), "standard_")]
	ranked, isRanked := rankedD[cpus]
	perCPU := 4
	switch {
	case listed:
	case (family == "d" || family == "ds") && version <= 2 && isRanked:
		s.CPUs, gib = int(ranked[0]), ranked[1]
	case family == "b" && strings.Contains(features, "t"):
		gib = 1
	case family == "e" || family == "ec" || family == "l", (family == "a" || family == "f") && strings.Contains(features, "m"):
		perCPU = 8
	case strings.Contains(features, "l"), family == "a" && version == 2, family == "f" && version < 6:
		perCPU = 2
	case family != "d" && family != "dc" && family != "b" && family != "f":
		s.Guessed = true
	}
	if gib == 0 {
		gib = float64(cpus * perCPU)
	}
	if constrained, err := strconv.Atoi(m[3]); err == nil {
		s.CPUs = constrained
	}
	if s.MiB = int(gib * 1024); s.CPUs == 0 || s.MiB == 0 {
		return nil
	}
	return s
}
