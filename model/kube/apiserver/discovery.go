package apiserver

import (
	"net/http"
	"slices"
	"strings"
)

type groupVersion struct {
	GroupVersion string `json:"groupVersion"`
	Version      string `json:"version"`
}

type apiGroup struct {
	Name      string         `json:"name"`
	Versions  []groupVersion `json:"versions"`
	Preferred groupVersion   `json:"preferredVersion"`
}

type apiResource struct {
	Name       string   `json:"name"`
	Singular   string   `json:"singularName"`
	Namespaced bool     `json:"namespaced"`
	Group      string   `json:"group,omitempty"`
	Version    string   `json:"version,omitempty"`
	Kind       string   `json:"kind"`
	Verbs      []string `json:"verbs"`
}

// discovery is any of the documents that say what the server has.
type discovery struct {
	Kind         string        `json:"kind"`
	APIVersion   string        `json:"apiVersion"`
	Versions     []string      `json:"versions,omitempty"`
	Groups       []apiGroup    `json:"groups,omitempty"`
	GroupVersion string        `json:"groupVersion,omitempty"`
	Resources    []apiResource `json:"resources,omitempty"`
}

// discover answers what kubectl and a REST mapper ask first.
func (s *Server) discover(path string) *reply {
	d := discovery{APIVersion: "v1"}
	switch path {
	case "version":
		return &reply{
			status: http.StatusOK, body: []byte(`{"major":"1","minor":"36","gitVersion":"v1.36.0-azscalesim"}`),
		}
	case "healthz", "livez", "readyz":
		return &reply{status: http.StatusOK, body: []byte("ok")}
	case "api":
		d.Kind, d.Versions = "APIVersions", []string{"v1"}
	case "apis":
		d.Kind = "APIGroupList"
		for _, r := range s.store.resources {
			if r.group() != "" && !slices.ContainsFunc(d.Groups, func(g apiGroup) bool { return g.Name == r.group() }) {
				v := groupVersion{r.apiVersion, "v1"}
				d.Groups = append(d.Groups, apiGroup{r.group(), []groupVersion{v}, v})
			}
		}
	default:
		d.Kind = "APIResourceList"
		for _, r := range s.store.resources {
			if path != "api/"+r.apiVersion && path != "apis/"+r.apiVersion {
				continue
			}
			d.GroupVersion = r.apiVersion
			d.Resources = append(d.Resources, apiResource{
				Name: r.name, Singular: strings.ToLower(r.kind), Namespaced: r.namespaced, Kind: r.kind, Verbs: r.verbs,
			})
			if r == s.store.pods {
				d.Resources = append(d.Resources, apiResource{
					Name: "pods/eviction", Namespaced: true, Group: "policy", Version: "v1", Kind: "Eviction",
					Verbs: []string{"create"},
				})
			}
		}
		if d.Resources == nil {
			return unknownPath()
		}
	}
	return &reply{status: http.StatusOK, body: encode(d)}
}
