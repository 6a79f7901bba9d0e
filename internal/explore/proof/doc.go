// Package proof has no code but its tests, which hold the guarded patch against
// the searches. The method and the figures are in docs/findings.md.
package proof
