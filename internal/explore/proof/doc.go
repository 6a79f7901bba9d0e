// Package proof has no code but its tests, which hold the guarded patch against
// the default search. The method and the figures are in docs/findings.md.
package proof
