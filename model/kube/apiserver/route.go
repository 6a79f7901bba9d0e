package apiserver

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// A request is one that has passed authentication.
type request struct {
	*http.Request
	body []byte

	resource                     *resource
	namespace, name, subresource string
}

// status is the body of a failure, and of a success that has no object to show.
type status struct {
	Kind       string        `json:"kind"`
	APIVersion string        `json:"apiVersion"`
	Metadata   struct{}      `json:"metadata"`
	Status     string        `json:"status"`
	Message    string        `json:"message,omitempty"`
	Reason     string        `json:"reason,omitempty"`
	Details    statusDetails `json:"details,omitzero"`
	Code       int           `json:"code"`
}

type statusDetails struct {
	Causes []statusCause `json:"causes"`
}

type statusCause struct {
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

func (s status) reply() *reply {
	if s.Kind, s.APIVersion, s.Status = "Status", "v1", "Failure"; s.Code < http.StatusBadRequest {
		s.Status = "Success"
	}
	return &reply{status: s.Code, body: encode(s)}
}

func failure(code int, reason, format string, args ...any) *reply {
	return status{Code: code, Reason: reason, Message: fmt.Sprintf(format, args...)}.reply()
}

func (r *request) notFound() *reply {
	return failure(http.StatusNotFound, "NotFound", "%s %.253q not found", r.resource.name, r.name)
}

func unknownPath() *reply {
	return failure(http.StatusNotFound, "NotFound", "the server could not find the requested resource")
}

func (r *request) notAllowed() *reply {
	return failure(http.StatusMethodNotAllowed, "MethodNotAllowed", "the simulator does not offer %.20s here", r.Method)
}

// route carries a request out, in a turn.
func (s *Server) route(r *request) *reply {
	path := strings.Split(strings.Trim(r.URL.Path, "/"), "/")
	var apiVersion string
	switch {
	case path[0] == "api" && len(path) > 2 && path[1] == "v1":
		apiVersion, path = path[1], path[2:]
	case path[0] == "apis" && len(path) > 3:
		apiVersion, path = path[1]+"/"+path[2], path[3:]
	case r.Method == http.MethodGet:
		return s.discover(strings.Join(path, "/"))
	default:
		return unknownPath()
	}
	if len(path) > 2 && path[0] == "namespaces" {
		r.namespace, path = path[1], path[2:]
	}
	r.resource = s.store.find(apiVersion, path[0])
	if r.resource == nil || len(path) > 3 || r.namespace != "" && !r.resource.namespaced {
		return unknownPath()
	}
	path = append(path, "", "")
	r.name, r.subresource = path[1], path[2]

	switch verb := r.verb(); {
	case r.URL.Query().Has("dryRun"):
		return failure(http.StatusBadRequest, "BadRequest", "the simulator does not offer dryRun")
	case r.resource == s.store.pods && r.subresource == "eviction" && r.Method == http.MethodPost:
		return s.evict(r)
	case r.subresource != "":
		return unknownPath()
	case !slices.Contains(r.resource.verbs, verb):
		return r.notAllowed()
	case verb == "list" || verb == "watch":
		return s.listOrWatch(r, verb)
	case verb == "create":
		return s.create(r)
	default:
		return s.useObject(r, verb)
	}
}

// verb returns "" for a request that has none.
func (r *request) verb() string {
	if r.name != "" {
		return map[string]string{"GET": "get", "PUT": "update", "PATCH": "patch", "DELETE": "delete"}[r.Method]
	}
	if watch, _ := strconv.ParseBool(r.URL.Query().Get("watch")); watch && r.Method == http.MethodGet {
		return "watch"
	}
	return map[string]string{"GET": "list", "POST": "create"}[r.Method]
}

// listOrWatch gives a list whole, whatever its limit, as the protocol allows.
func (s *Server) listOrWatch(r *request, verb string) *reply {
	selects, refused := parseSelector(r.resource, r.namespace, r.URL.Query())
	switch {
	case refused != nil:
		return refused
	case verb == "watch":
		return s.startWatch(r, selects)
	}
	list := struct {
		Kind       string `json:"kind,omitempty"`
		APIVersion string `json:"apiVersion"`
		Metadata   struct {
			ResourceVersion int64 `json:"resourceVersion,string"`
		} `json:"metadata"`
		Items []json.RawMessage `json:"items"`
	}{APIVersion: r.resource.apiVersion, Items: []json.RawMessage{}}
	if list.Metadata.ResourceVersion = s.store.version; r.resource.kind != "" {
		list.Kind = r.resource.kind + "List"
	}
	for _, o := range r.resource.list(selects) {
		list.Items = append(list.Items, o.json)
	}
	return &reply{status: http.StatusOK, body: encode(list)}
}

func (s *Server) useObject(r *request, verb string) *reply {
	o := r.resource.objects[keyOf(r.namespace, r.name)]
	switch {
	case o == nil:
		return r.notFound()
	case verb == "get":
		return &reply{status: http.StatusOK, body: o.json}
	case verb == "delete":
		return s.delete(r, o)
	default:
		return s.update(r, o)
	}
}
