package history

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
)

// Digest returns a hash of every table. Two runs that did the same have the
// same digest, on any machine.
func (h *History) Digest() string {
	sum := sha256.New()
	if err := json.NewEncoder(sum).Encode(h); err != nil {
		panic(err) // the tables hold only integers and strings
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}
