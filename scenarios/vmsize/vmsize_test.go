package vmsize

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLookup(t *testing.T) {
	for typed, want := range map[string]Size{
		"Standard_D4s_v3":       {"Standard_D4s_v3", 4, 0, 16 << 30, 4, 0},
		" standard_e8S_V3":      {"Standard_E8s_v3", 8, 0, 64 << 30, 8, 0},
		"F8s_v2":                {"Standard_F8s_v2", 8, 0, 16 << 30, 8, 0},
		"Standard_DS3_v2":       {"Standard_DS3_v2", 4, 0, 14 << 30, 4, 0},
		"Standard_DS1_v2":       {"Standard_DS1_v2", 1, 0, 3584 << 20, 1, 0},
		"Standard_DS2_v2_Promo": {"Standard_DS2_v2_Promo", 2, 0, 7 << 30, 2, 0},
		"Standard_NC12s_v3":     {"Standard_NC12s_v3", 12, 2, 224 << 30, 12, 0},
		"Standard_NC4as_T4_v3":  {"Standard_NC4as_T4_v3", 4, 1, 28 << 30, 4, 0},
		"Standard_E8-4s_v3":     {"Standard_E8-4s_v3", 4, 0, 64 << 30, 8, 0},
		"Standard_D4as_v7":      {"Standard_D4as_v7", 4, 0, 16 << 30, 4, 4},
		"Standard_D4s_v9":       {},
		"Standard_D5s_v3":       {},
		"Standard_E8-16s_v3":    {},
		"":                      {},
	} {
		got, known := Lookup(typed)
		assert.Equal(t, want, got, typed)
		assert.Equal(t, want.Name != "", known, typed)
	}
}
