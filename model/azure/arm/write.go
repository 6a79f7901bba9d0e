package arm

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
)

// setCapacity is a PUT or PATCH. Of the body only the capacity counts.
func (s *Server) setCapacity(r request, pool int) (call, *reply) {
	var body struct {
		SKU struct{ Capacity *int32 }
	}
	if refused := r.decode(&body); refused != nil {
		return call{}, refused
	}
	if body.SKU.Capacity == nil {
		return call{}, invalid("sku.capacity", "The simulator changes nothing but sku.capacity, and the body has none.")
	}
	capacity := int(*body.SKU.Capacity)
	return call{fmt.Sprintf("%s %d", s.callName(history.SetCapacity, pool), capacity), func() *reply {
		op, from := s.config.Cloud.SetCapacity(pool, capacity, precondition(r.Header), s.cause())
		return s.answer(history.SetCapacity, pool, from, func() *reply {
			answer := s.showScaleSet(pool, s.config.Cloud.Peek(pool))
			s.begin(answer, r, op)
			return answer
		})
	}}, nil
}

// precondition returns the ETag that a write asks for: 0 for any.
func precondition(h http.Header) azureapi.ETag {
	const impossible = -1
	if h.Get("If-None-Match") == "*" { // create only, and the scale set exists
		return impossible
	}
	match := h.Get("If-Match")
	if match == "" || match == "*" {
		return 0
	}
	n, err := strconv.ParseInt(strings.Trim(match, `"`), 10, 64)
	if err != nil || n <= 0 {
		return impossible
	}
	return azureapi.ETag(n)
}

// instanceActions are the POSTs that name VMs, by the last segment of their path.
var instanceActions = map[string]history.API{
	"delete": history.DeleteInstances, "deallocate": history.Deallocate, "start": history.Start,
}

func (s *Server) actOnInstances(r request, api history.API, pool int) (call, *reply) {
	var body struct{ InstanceIDs []string }
	if refused := r.decode(&body); refused != nil {
		return call{}, refused
	}
	if len(body.InstanceIDs) == 0 {
		return call{}, invalid("instanceIds", "The body names no instance.")
	}
	ids := make([]int32, len(body.InstanceIDs))
	for i, text := range body.InstanceIDs {
		id, err := strconv.ParseUint(text, 10, 31)
		if err != nil {
			return call{}, invalid("instanceIds",
				fmt.Sprintf("%.40q is not an active Virtual Machine Scale Set VM instanceId.", text))
		}
		ids[i] = int32(id)
	}
	force := strings.EqualFold(r.URL.Query().Get("forceDeletion"), "true")
	name := fmt.Sprintf("%s %.200s", s.callName(api, pool), strings.Join(body.InstanceIDs, ","))
	return call{name, func() *reply {
		var op azureapi.Operation
		var from azureapi.Reply
		switch cloud := s.config.Cloud; api {
		case history.Deallocate:
			op, from = cloud.Deallocate(pool, ids, s.cause())
		case history.Start:
			op, from = cloud.Start(pool, ids, s.cause())
		default:
			op, from = cloud.DeleteInstances(pool, ids, force, s.cause())
		}
		return s.answer(api, pool, from, func() *reply {
			answer := newReply(http.StatusAccepted, nil)
			answer.header.Set("Location", s.begin(answer, r, op)+"&monitor=true")
			return answer
		})
	}}, nil
}

func (s *Server) cause() history.Ref {
	if s.config.Cause == nil {
		return history.Ref{}
	}
	return s.config.Cause()
}

func (r request) decode(body any) *reply {
	err := json.Unmarshal(r.body, body)
	var wrongType *json.UnmarshalTypeError
	switch {
	case err == nil:
		return nil
	case errors.As(err, &wrongType):
		return refusal(http.StatusBadRequest, "InvalidRequestContent", "The body has an unusable %.40s at offset %d.",
			wrongType.Value, wrongType.Offset)
	default:
		return refusal(http.StatusBadRequest, "InvalidRequestContent", "The body is not JSON: %v.", err)
	}
}

func invalid(target, message string) *reply {
	return failed(&azureapi.Failure{
		Status: http.StatusBadRequest, Code: azureapi.CodeInvalidParameter, Target: target, Message: message,
	})
}
