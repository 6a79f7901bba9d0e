package scenarios

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios/internal/codec"
)

// YAML writes the scenario as a file: its version, its full release, and what differs from the defaults.
func (s *Scenario) YAML() []byte { return s.document().YAML(nil) }

// CommentedYAML is [Scenario.YAML] with a comment above the line of each given path,
// whose value is written even if it is the default. The path "" heads the file. A comment
// on something that the scenario lacks, such as a pool that was removed, is left out.
func (s *Scenario) CommentedYAML(comments map[string]string) []byte {
	root := s.document()
	byNode := map[*tree.Node]string{}
	for _, path := range slices.Sorted(maps.Keys(comments)) {
		n := root.Items[0]
		if path != "" {
			n = codec.Reach(format(), root, s, path)
		}
		if n == nil {
			continue
		}
		if byNode[n] != "" {
			byNode[n] += "\n"
		}
		byNode[n] += comments[path]
	}
	return root.YAML(byNode)
}

// JSON writes the same document as [Scenario.YAML], in JSON.
func (s *Scenario) JSON() []byte { return indentJSON(s.document()) }

func indentJSON(value any) []byte {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		panic(err) // trees and schemas hold nothing that JSON lacks
	}
	return append(data, '\n')
}

func (s *Scenario) document() *tree.Node {
	shown := *s // one that was built in Go may still hold secrets
	shown.Autoscaler.Config = maps.Clone(s.Autoscaler.Config)
	blankIgnoredKeys(shown.Autoscaler.Config)
	root := shown.encode()
	autoscaler := root.Get("autoscaler")
	if r, err := release.Lookup(s.Autoscaler.Release); err == nil {
		autoscaler.Get("release").Text = r.Name
	}
	// Settings are kept as text, but a number or a boolean reads better without quotes.
	for _, key := range []string{"flags", "config"} {
		if settings := autoscaler.Get(key); settings != nil {
			settings.Requote()
		}
	}
	return root
}
