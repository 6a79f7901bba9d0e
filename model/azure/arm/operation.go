package arm

// This file follows Microsoft Learn's "Track asynchronous Azure operations".

import (
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
)

// operationName is a UUID that holds the operation's start, in Unix seconds, and
// its ID, so that the server has nothing to remember.
const operationName = "%08x-0000-4000-8000-%012x"

type operationStatus struct {
	Name      string    `json:"name"`
	StartTime time.Time `json:"startTime"`
	Status    string    `json:"status"`
	Error     *apiError `json:"error,omitempty"`
}

// begin makes a reply the first of a long-running operation, and returns its status URL.
func (s *Server) begin(answer *reply, r request, op azureapi.Operation) string {
	status := fmt.Sprintf("%s/subscriptions/%s/providers/Microsoft.Compute/locations/%s/operations/"+operationName+"?api-version=%s",
		s.config.URL, azureapi.Subscription, azureapi.Location, time.Now().Unix(), op.ID, url.QueryEscape(r.URL.Query().Get("api-version")))
	answer.header.Set("Azure-AsyncOperation", status)
	answer.retryAfter(op.RetryAfter)
	answer.note = fmt.Sprintf("operation %d", op.ID)
	return status
}

// poll serves both the status URL and, with monitor=true, the Location.
func (s *Server) poll(r request, name string) call {
	var start uint32
	var id int32
	if _, err := fmt.Sscanf(name, operationName, &start, &id); err != nil {
		id = 0 // the model knows no such operation
	}
	return call{fmt.Sprintf("%s operation %d", history.Poll, id), func() *reply {
		progress, from := s.config.Cloud.Poll(int(id))
		return s.answer(history.Poll, history.NoPool, from, func() *reply {
			status := operationStatus{
				Name: name, StartTime: time.Unix(int64(start), 0).UTC(), Status: statusOf(progress),
			}
			note := status.Status
			if progress.Err != nil {
				status.Error, note = describe(progress.Err), note+" "+progress.Err.Code
			}
			answer := newReply(http.StatusOK, status)
			if r.URL.Query().Get("monitor") == "true" {
				answer = monitored(progress)
			}
			if answer.note = note; !progress.Ended {
				answer.retryAfter(progress.RetryAfter)
			}
			return answer
		})
	}}
}

func statusOf(p azureapi.Progress) string {
	switch {
	case !p.Ended:
		return "InProgress"
	case p.Err == nil:
		return "Succeeded"
	case p.Err.Code == azureapi.CodePreempted:
		return "Canceled"
	default:
		return "Failed"
	}
}

// monitored is what the Location says.
func monitored(p azureapi.Progress) *reply {
	switch {
	case !p.Ended:
		return newReply(http.StatusAccepted, nil)
	case p.Err == nil:
		return newReply(http.StatusOK, nil)
	default:
		return newReply(http.StatusConflict, errorBody{describe(p.Err)}) // assumed: the status is not documented
	}
}
