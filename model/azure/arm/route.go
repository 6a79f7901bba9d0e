package arm

import (
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/scenarios"
)

// maxBody is ARM's limit on the size of a request.
const maxBody = 4 << 20

// A call is a well-formed request for the model.
type call struct {
	name string // for the log
	// land carries it out, in a turn.
	land func() *reply
}

// A request is one that has passed authentication.
type request struct {
	*http.Request
	body []byte
}

// segments is a path. ARM reads it without regard to case, as ServeMux cannot.
type segments []string

// anything stands for any one segment.
const anything = "*"

func (p segments) is(pattern ...string) bool {
	return slices.EqualFunc(p, pattern, func(segment, want string) bool {
		return want == anything || strings.EqualFold(segment, want)
	})
}

// cut takes the pattern off the front of the path, if it is there.
func (p *segments) cut(pattern ...string) bool {
	if len(*p) < len(pattern) || !(*p)[:len(pattern)].is(pattern...) {
		return false
	}
	*p = (*p)[len(pattern):]
	return true
}

// route returns the call that a request makes, or else the reply to one that the
// model never hears of.
func (s *Server) route(r *http.Request) (call, *reply) {
	body, refused := readBody(r)
	if refused != nil {
		return call{}, refused
	}
	path := segments(strings.FieldsFunc(r.URL.Path, func(c rune) bool { return c == '/' }))
	if answer := s.login(r, path, body); answer != nil {
		return call{}, answer
	}
	if refused := s.authenticate(r); refused != nil {
		return call{}, refused
	}
	if r.URL.Query().Get("api-version") == "" {
		return call{}, refusal(http.StatusBadRequest, "MissingApiVersionParameter",
			"Each request needs the query parameter api-version.")
	}
	req := request{r, body}
	switch {
	case !path.cut("subscriptions"):
	case !path.cut(azureapi.Subscription):
		return call{}, refusal(http.StatusNotFound, "SubscriptionNotFound", "The only subscription is %s.",
			azureapi.Subscription)
	case path.is("providers", "Microsoft.Compute", "locations", azureapi.Location, "operations", anything):
		return onlyGet(r, s.poll(req, path[len(path)-1]))
	case !path.cut("resourceGroups"):
	case !path.cut(azureapi.ResourceGroup):
		return call{}, refusal(http.StatusNotFound, "ResourceGroupNotFound", "The only resource group is %s.",
			azureapi.ResourceGroup)
	case !path.cut("providers", "Microsoft.Compute"):
	case path.is("virtualMachines") && r.Method == http.MethodGet:
		// The autoscaler asks for standalone VMs even if it has only scale sets.
		return call{}, newReply(http.StatusOK, page{Value: []any{}})
	case path.is("virtualMachineScaleSets"):
		return onlyGet(r, s.listScaleSets(req))
	case path.cut("virtualMachineScaleSets"):
		return s.routeScaleSet(req, path[0], path[1:])
	}
	return call{}, unknownPath(r)
}

func (s *Server) routeScaleSet(r request, name string, path segments) (call, *reply) {
	pool := s.config.Scenario.PoolIndex(name)
	if pool < 0 {
		pool = slices.IndexFunc(s.config.Scenario.Pools, func(p scenarios.Pool) bool {
			return strings.EqualFold(p.Name, name)
		})
	}
	switch {
	case pool < 0 && path.is("virtualMachines"):
		return call{}, refusal(http.StatusNotFound, "ParentResourceNotFound", "The scenario has no pool %.80q.", name)
	case pool < 0:
		return call{}, refusal(http.StatusNotFound, azureapi.CodeResourceNotFound,
			"The scenario has no pool %.80q.", name)
	case path.is() && (r.Method == http.MethodPut || r.Method == http.MethodPatch):
		return s.setCapacity(r, pool)
	case path.is():
		return onlyGet(r.Request, s.getScaleSet(pool))
	case path.is("virtualMachines"):
		return onlyGet(r.Request, s.listVMs(r, pool))
	}
	switch api, known := instanceActions[strings.ToLower(strings.Join(path, "/"))]; {
	case !known:
		return call{}, unknownPath(r.Request)
	case r.Method != http.MethodPost:
		return call{}, unknownMethod(r.Request)
	default:
		return s.actOnInstances(r, api, pool)
	}
}

func readBody(r *http.Request) ([]byte, *reply) {
	if r.Body == nil {
		return nil, nil
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, maxBody+1))
	switch {
	case err != nil:
		return nil, refusal(http.StatusBadRequest, "InvalidRequestContent", "The body cannot be read: %v.", err)
	case len(body) > maxBody:
		return nil, refusal(http.StatusRequestEntityTooLarge, "RequestContentTooLarge", "The body is over %d bytes.",
			maxBody)
	}
	return body, nil
}

func onlyGet(r *http.Request, c call) (call, *reply) {
	if r.Method != http.MethodGet {
		return call{}, unknownMethod(r)
	}
	return c, nil
}

func unknownMethod(r *http.Request) *reply {
	return refusal(http.StatusMethodNotAllowed, "MethodNotAllowed", "The simulator does not offer %.20s here.",
		r.Method)
}

func unknownPath(r *http.Request) *reply {
	return refusal(http.StatusNotFound, "InvalidResourceType", "The simulator has nothing at %.200q.", r.URL.Path)
}
