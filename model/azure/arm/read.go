package arm

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
)

// answer turns the model's reply into ARM's. It calls success only if that is what it is.
func (s *Server) answer(api history.API, pool int, from azureapi.Reply, success func() *reply) *reply {
	if s.config.Landed != nil {
		s.config.Landed(api, pool, from)
	}
	var r *reply
	if from.Err != nil {
		r = failed(from.Err)
	} else {
		r = success()
	}
	r.delay = from.Delay
	r.remaining(s.config.Cloud.Remaining(api, pool))
	return r
}

func (s *Server) callName(api history.API, pool int) string {
	return api.String() + " " + s.config.Scenario.Pools[pool].Name
}

func (s *Server) listScaleSets(r request) call {
	return s.paged(r, history.ListScaleSets.String(), func() *reply {
		sets, from := s.config.Cloud.ListScaleSets()
		return s.answer(history.ListScaleSets, history.NoPool, from, func() *reply {
			var listed []scaleSet
			for pool, set := range sets {
				if !set.Missing {
					listed = append(listed, newScaleSet(&s.config.Scenario.Pools[pool], set))
				}
			}
			return s.firstPage(r, len(listed), func(i int) any { return listed[i] })
		})
	})
}

func (s *Server) getScaleSet(pool int) call {
	return call{s.callName(history.GetScaleSet, pool), func() *reply {
		set, from := s.config.Cloud.GetScaleSet(pool)
		return s.answer(history.GetScaleSet, pool, from, func() *reply { return s.showScaleSet(pool, set) })
	}}
}

func (s *Server) showScaleSet(pool int, set azureapi.ScaleSet) *reply {
	body := newScaleSet(&s.config.Scenario.Pools[pool], set)
	r := newReply(http.StatusOK, body)
	r.header.Set("ETag", body.ETag)
	r.note = fmt.Sprintf("capacity %d", set.Capacity)
	return r
}

func (s *Server) listVMs(r request, pool int) call {
	name := s.config.Scenario.Pools[pool].Name
	withView := strings.EqualFold(r.URL.Query().Get("$expand"), "instanceView")
	return s.paged(r, s.callName(history.ListVMs, pool), func() *reply {
		vms, from := s.config.Cloud.ListVMs(pool)
		return s.answer(history.ListVMs, pool, from, func() *reply {
			return s.firstPage(r, len(vms), func(i int) any { return newInstance(name, vms[i], withView) })
		})
	})
}
