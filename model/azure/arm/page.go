package arm

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
)

// keptListings bounds the memory that clients can use by leaving lists unfinished.
const keptListings = 1024

const skipToken = "$skiptoken"

type page struct {
	Value    []any  `json:"value"`
	NextLink string `json:"nextLink,omitempty"`
}

// A listing is a list as it was when its first page was read. To the model it is
// one read, so later pages cost no tokens and meet no fault.
type listing struct {
	number int
	path   string
	length int
	item   func(i int) any
}

// A pager keeps the latest listings that did not fit on one page.
type pager struct {
	count int
	kept  map[int]listing
}

// paged returns a call that reads the list, unless the request is for a later page.
func (s *Server) paged(r request, name string, read func() *reply) call {
	token := r.URL.Query().Get(skipToken)
	if token == "" {
		return call{name, read}
	}
	return call{name, func() *reply {
		var number, from int
		_, err := fmt.Sscanf(token, "%d-%d", &number, &from)
		l, ok := s.pages.kept[number]
		known := err == nil && ok && strings.EqualFold(l.path, r.URL.Path)
		if inRange := 0 <= from && from < l.length; !known || !inRange {
			return refusal(http.StatusBadRequest, azureapi.CodeInvalidParameter,
				"The %s is unknown or has expired. Begin the list again.", skipToken)
		}
		return s.page(r, l, from)
	}}
}

func (s *Server) firstPage(r request, length int, item func(i int) any) *reply {
	l, p := listing{path: r.URL.Path, length: length, item: item}, &s.pages
	if size := s.config.Scenario.Azure.PageSize; size > 0 && length > size {
		if p.kept == nil {
			p.kept = map[int]listing{}
		}
		p.count++
		l.number = p.count
		p.kept[l.number] = l
		delete(p.kept, l.number-keptListings)
	}
	return s.page(r, l, 0)
}

func (s *Server) page(r request, l listing, from int) *reply {
	to, p := l.length, page{Value: []any{}}
	if size := s.config.Scenario.Azure.PageSize; size > 0 && size < to-from {
		to = from + size
		query := r.URL.Query()
		query.Set(skipToken, fmt.Sprintf("%d-%d", l.number, to))
		p.NextLink = s.config.URL + r.URL.EscapedPath() + "?" + query.Encode()
	}
	for i := from; i < to; i++ {
		p.Value = append(p.Value, l.item(i))
	}
	answer := newReply(http.StatusOK, p)
	answer.note = fmt.Sprintf("%d of %d listed", to, l.length)
	return answer
}
