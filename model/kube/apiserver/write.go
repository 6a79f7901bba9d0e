package apiserver

import (
	"bytes"
	"encoding/json"
	"mime"
	"net/http"
	"time"

	"github.com/azscalesim/azscalesim/sim"
)

// decode reads the body, or for a patch the object with the body merged in.
func (r *request) decode(old *object, into any) *reply {
	data, patches := r.body, r.Method == http.MethodPatch
	switch media, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); {
	case !patches && (media == "application/json" || media == ""):
	// The two are the same for the fields that a client can change here: no list of them has a merge key.
	case patches && (media == "application/merge-patch+json" || media == "application/strategic-merge-patch+json"):
		var target, patch map[string]any
		if err := json.Unmarshal(data, &patch); err != nil {
			return failure(http.StatusBadRequest, "BadRequest", "the patch is no JSON object: %v", err)
		}
		_ = json.Unmarshal(old.json, &target) // we wrote it
		data = encode(merge(target, patch))
	default:
		refused := failure(http.StatusUnsupportedMediaType, "UnsupportedMediaType",
			"the simulator reads JSON and merge patches, not %.80q; set --kube-api-content-type=application/json", media)
		refused.note = "a write as " + media + " needs to be application/json"
		return refused
	}
	if err := json.Unmarshal(data, into); err != nil {
		return failure(http.StatusBadRequest, "BadRequest", "the body is not such an object: %v", err)
	}
	return nil
}

// merge follows RFC 7386.
func merge(target, patch map[string]any) map[string]any {
	if target == nil {
		target = map[string]any{}
	}
	for key, value := range patch {
		switch value := value.(type) {
		case nil:
			delete(target, key)
		case map[string]any:
			inner, _ := target[key].(map[string]any)
			target[key] = merge(inner, value)
		default:
			target[key] = value
		}
	}
	return target
}

func (s *Server) create(r *request) *reply {
	var d document
	if refused := r.decode(nil, &d); refused != nil {
		return refused
	}
	switch m := &d.Metadata; {
	case r.namespace == "":
		return r.notAllowed()
	case m.Namespace != "" && m.Namespace != r.namespace:
		return failure(http.StatusBadRequest, "BadRequest", "the namespace of the object is not that of the request")
	case r.resource == s.store.events: // nothing reads them
		return &reply{status: http.StatusCreated, body: r.body}
	case m.Name == "":
		return failure(http.StatusUnprocessableEntity, "Invalid", "metadata.name is required")
	case r.resource.objects[keyOf(r.namespace, m.Name)] != nil:
		return failure(http.StatusConflict, "AlreadyExists", "%s %.253q already exists", r.resource.name, m.Name)
	}
	d.Metadata.Namespace, d.Metadata.Created = r.namespace, s.cluster.time(s.config.Engine.Now())
	return &reply{status: http.StatusCreated, body: s.store.put(r.resource, &d).json}
}

func (s *Server) update(r *request, old *object) *reply {
	var b body = new(document)
	if r.resource == s.store.nodes {
		b = new(nodeObject)
	}
	if refused := r.decode(old, b); refused != nil {
		return refused
	}
	m := &b.header().Metadata
	switch {
	case m.Name != r.name || m.Namespace != "" && m.Namespace != r.namespace:
		return failure(http.StatusBadRequest, "BadRequest", "the name of the object is not that of the request")
	case m.ResourceVersion != "" && m.ResourceVersion != old.ResourceVersion, m.UID != "" && m.UID != old.UID:
		return r.conflict()
	}
	if node, ok := b.(*nodeObject); ok {
		return s.updateNode(node, old)
	}
	*b.header() = head{r.resource.kind, r.resource.apiVersion, metadata{
		Name: old.Name, Namespace: old.Namespace, UID: old.UID, ResourceVersion: old.ResourceVersion,
		Created: old.Created, Labels: m.Labels, Annotations: m.Annotations, Owners: m.Owners,
	}}
	if bytes.Equal(encode(b), old.json) { // a write that changes nothing makes no version
		return &reply{status: http.StatusOK, body: old.json}
	}
	return &reply{status: http.StatusOK, body: s.store.put(r.resource, b).json}
}

func (r *request) conflict() *reply {
	return failure(http.StatusConflict, "Conflict", "%s %q has changed since it was read", r.resource.name, r.name)
}

type deleteOptions struct {
	GraceSeconds  *uint32 `json:"gracePeriodSeconds"`
	Preconditions struct {
		UID             string `json:"uid"`
		ResourceVersion string `json:"resourceVersion"`
	} `json:"preconditions"`
	DryRun []string `json:"dryRun"`
}

func (d *deleteOptions) grace() time.Duration {
	if d.GraceSeconds == nil {
		return sim.Never
	}
	return time.Duration(*d.GraceSeconds) * time.Second
}

func (d *deleteOptions) check(r *request, o *object) *reply {
	switch p := d.Preconditions; {
	case len(d.DryRun) > 0:
		return failure(http.StatusBadRequest, "BadRequest", "the simulator does not offer dryRun")
	case p.UID != "" && p.UID != o.UID, p.ResourceVersion != "" && p.ResourceVersion != o.ResourceVersion:
		return r.conflict()
	}
	return nil
}

func (s *Server) delete(r *request, o *object) *reply {
	var options deleteOptions
	if len(r.body) > 0 {
		if refused := r.decode(nil, &options); refused != nil {
			return refused
		}
	}
	if refused := options.check(r, o); refused != nil {
		return refused
	}
	if r.resource != s.store.pods {
		s.store.delete(r.resource, o.Namespace, o.Name)
		return status{Code: http.StatusOK}.reply()
	}
	s.cluster.deletePod(s.cluster.pods[o.Name], options.grace())
	return &reply{status: http.StatusOK, body: o.json, note: "delete pod " + o.Name}
}

func (s *Server) evict(r *request) *reply {
	var eviction struct {
		Metadata metadata      `json:"metadata"`
		Options  deleteOptions `json:"deleteOptions"`
	}
	if refused := r.decode(nil, &eviction); refused != nil {
		return refused
	}
	o := r.resource.objects[keyOf(r.namespace, r.name)]
	switch {
	case eviction.Metadata.Name != r.name:
		return failure(http.StatusBadRequest, "BadRequest", "the name of the eviction is not that of the pod")
	case o == nil:
		return r.notFound()
	}
	answer, p := eviction.Options.check(r, o), s.cluster.pods[o.Name]
	switch {
	case answer != nil:
	case s.cluster.budgetKeeps(p):
		cause := statusCause{
			"DisruptionBudget", "The disruption budget " + p.workload.name + " allows no disruption now",
		}
		answer = status{
			Code: http.StatusTooManyRequests, Reason: "TooManyRequests", Details: statusDetails{[]statusCause{cause}},
			Message: "Cannot evict pod as it would violate the pod's disruption budget.",
		}.reply()
	default:
		s.cluster.deletePod(p, eviction.Options.grace())
		answer = status{Code: http.StatusCreated}.reply()
	}
	answer.note = "evict " + o.Name
	return answer
}
