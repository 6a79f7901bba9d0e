// Package project has only tests, which hold the tree to its own rules: which
// package may import which, what is exported, and that the manual's commands work.
package project
