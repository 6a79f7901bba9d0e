package chart

import "time"

// Timeline is one run on a time axis, from 0 to End.
type Timeline struct {
	Heading
	End int `json:"end"`
	// Window is the part that is drawn large.
	Window Span `json:"window"`
	// Start is the time of an imported log at second 0.
	Start time.Time `json:"start,omitzero"`
	// FaultTitle says where the faults come from.
	FaultTitle string    `json:"faultTitle,omitempty"`
	Faults     []Fault   `json:"faults,omitempty"`
	Panels     []Panel   `json:"panels"`
	Strip      []Lane    `json:"strip,omitempty"`
	Galleries  []Gallery `json:"galleries,omitempty"`
	// Thinned says that some detail was dropped.
	Thinned bool `json:"thinned,omitempty"`
}

// Span is a stretch of time.
type Span struct {
	From  int `json:"from"`
	Until int `json:"until"`
}

// Fault is the time in which a fault could fire.
type Fault struct {
	Span
	Text  string `json:"text"`
	Fired bool   `json:"fired"`
}

// Panel is some series on one scale.
type Panel struct {
	Title string `json:"title"`
	// Subject tells a page what the panel shows: "pool 3".
	Subject string  `json:"subject,omitempty"`
	Bounds  *Bounds `json:"bounds,omitempty"`
	Steps
	// Shade is where a fault that fired applies.
	Shade []Span `json:"shade,omitempty"`
	Marks []Mark `json:"marks,omitempty"`
}

// Bounds are a pool's min and max.
type Bounds struct {
	Min int `json:"min"`
	Max int `json:"max"`
}

// Mark is a violation, or another point that the reader must not miss.
type Mark struct {
	At int `json:"at"`
	// On is the series that it sits on.
	On   Series `json:"on"`
	Text string `json:"text"`
	// Dip is a value that the capacity had for less than that second, if the mark is about one.
	Dip *int `json:"dip,omitempty"`
}

// Series is a quantity, by the words that the legend has for it.
type Series string

// The series.
const (
	Believed Series = "size the autoscaler believes"
	Capacity Series = "Azure's capacity"
	Ready    Series = "Ready nodes"
	Parked   Series = "parked VMs"
	Pending  Series = "pending pods"
	Load     Series = "load"
	Replicas Series = "replicas"
	Needed   Series = "replicas the load needs"
)

// Lane is a row of the strip below the panels.
type Lane struct {
	Title string `json:"title"`
	// Tally counts the events, and Code is their commonest error. They are shown if there is room.
	Tally  string  `json:"tally,omitempty"`
	Code   string  `json:"code,omitempty"`
	Spans  []Span  `json:"spans,omitempty"`
	Events []Event `json:"events,omitempty"`
	// Tails says that the spans are only how long the events went on.
	Tails bool `json:"tails,omitempty"`
}

// Event is a symbol in a lane. Its text is shown if there is room.
type Event struct {
	At     int    `json:"at"`
	Symbol Symbol `json:"is"`
	Text   string `json:"text,omitempty"`
}

// Symbol is a kind of event, by the words that the legend has for it.
type Symbol string

// The symbols.
const (
	Happened  Symbol = "event"
	Succeeded Symbol = "succeeded"
	Failed    Symbol = "failed"
	Hung      Symbol = "hung"
	Rejected  Symbol = "rejected"
	LostReply Symbol = "reply lost"
	Lied      Symbol = "wrong answer"
)

// Gallery is small panels on one time axis.
type Gallery struct {
	Title string `json:"title"`
	// Upper says what the upper part of each shows.
	Upper string `json:"upper"`
	// Shared puts them on the same scales too.
	Shared bool   `json:"shared,omitempty"`
	Tiles  []Tile `json:"tiles"`
}

// Tile is a small panel, with its pending pods in a part of their own below.
type Tile struct {
	Panel
	End     int    `json:"end"`
	About   string `json:"about,omitempty"`
	Caption string `json:"caption"`
	Harm    Harm   `json:"harm"`
}
