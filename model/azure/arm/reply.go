package arm

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
)

// A reply is an answer before it is encoded. With status 0 the connection breaks.
type reply struct {
	status int
	header http.Header
	body   any // for JSON; nil for none
	delay  time.Duration
	note   string // for the log
}

func newReply(status int, body any) *reply {
	return &reply{status: status, header: http.Header{}, body: body}
}

func (r *reply) encode() (http.Header, []byte) {
	var body []byte
	if r.body != nil {
		var err error
		if body, err = json.Marshal(r.body); err != nil {
			panic(err) // our own types
		}
		r.header.Set("Content-Type", "application/json; charset=utf-8")
	}
	r.header.Set("Content-Length", strconv.Itoa(len(body)))
	return r.header, body
}

// retryAfter sends whole seconds: go-autorest panics on a date.
func (r *reply) retryAfter(d time.Duration) {
	if d > 0 {
		r.header.Set("Retry-After", strconv.FormatInt(int64((d+time.Second-1)/time.Second), 10))
	}
}

// remaining adds the headers of Microsoft Learn's "Troubleshoot API throttling errors".
func (r *reply) remaining(budgets []azureapi.Budget) {
	for _, b := range budgets {
		if isARMPolicy(b.Policy) {
			r.header.Set("X-Ms-Ratelimit-Remaining-"+b.Policy, strconv.Itoa(b.Left))
		} else {
			r.header.Add("X-Ms-Ratelimit-Remaining-Resource", fmt.Sprintf("Microsoft.Compute/%s;%d", b.Policy, b.Left))
		}
	}
}

func isARMPolicy(name string) bool {
	return name == azureapi.PolicyReads || name == azureapi.PolicyWrites
}

type errorBody struct {
	Error *apiError `json:"error"`
}

type apiError struct {
	Code    string      `json:"code"`
	Message string      `json:"message"`
	Target  string      `json:"target,omitempty"`
	Details []apiError  `json:"details,omitempty"`
	Inner   *innerError `json:"innererror,omitempty"`
}

type innerError struct {
	Code string `json:"internalErrorCode"`
}

// describe gives a failure the shape that ARM gives it.
func describe(f *azureapi.Failure) *apiError {
	e := &apiError{Code: f.Code, Message: f.Message, Target: f.Target}
	if f.Status != http.StatusTooManyRequests {
		return e
	}
	if e.Target = ""; f.Code == azureapi.CodeNotAllowed { // Compute's 429, not ARM's
		e.Details = []apiError{{Code: azureapi.CodeTooManyRequests, Target: f.Target, Message: fmt.Sprintf(`{"operationGroup":%q}`, f.Target)}}
		e.Inner = &innerError{"TooManyRequestsReceived"}
	}
	return e
}

func failed(f *azureapi.Failure) *reply {
	r := newReply(f.Status, errorBody{describe(f)})
	r.note = f.Code
	r.retryAfter(f.RetryAfter)
	return r
}

// refusal is the reply to a request that does not get as far as the model.
func refusal(status int, code, format string, args ...any) *reply {
	return failed(&azureapi.Failure{Status: status, Code: code, Message: fmt.Sprintf(format, args...)})
}
