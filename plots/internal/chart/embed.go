package chart

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

const (
	metadataOpen  = `<metadata class="azscalesim-timeline">`
	metadataClose = "</metadata>\n"
)

// ErrForeign says that a file is not a timeline of ours.
var ErrForeign = errors.New("simrun did not draw it")

// JSON escapes <, > and & already. These are all else that it allows and XML does not.
var notXML = strings.NewReplacer("\ufffe", `\ufffe`, "\uffff", `\uffff`)

// Metadata returns the whole timeline, whatever its window, as an element for its own SVG.
func (t *Timeline) Metadata() ([]byte, error) {
	whole := t.view(t.whole())
	whole.Window = t.Window
	data, err := json.Marshal(whole.Timeline)
	if err != nil {
		return nil, err
	}
	return []byte(metadataOpen + notXML.Replace(string(data)) + metadataClose), nil
}

// Read returns the timeline that an SVG was drawn from.
func Read(svg []byte) (*Timeline, error) {
	_, data, ok := bytes.Cut(svg, []byte(metadataOpen))
	if !ok {
		return nil, ErrForeign
	}
	var t Timeline
	if err := json.NewDecoder(bytes.NewReader(data)).Decode(&t); err != nil {
		return nil, fmt.Errorf("its data are damaged: %w", err)
	}
	if !t.drawable() || !bytes.HasSuffix(bytes.TrimSpace(data), []byte("</svg>")) {
		return nil, errors.New("it is damaged or cut short")
	}
	return &t, nil
}

// drawable checks what the layout takes for granted, as a file may have been edited.
func (t *Timeline) drawable() bool {
	ok := t.End > 0 && int(t.Harm) < len(harms)
	for _, p := range t.Panels {
		ok = ok && len(p.Series) <= len(Row{}.Values)
	}
	for _, g := range t.Galleries {
		for _, tile := range g.Tiles {
			ok = ok && len(tile.Series) <= len(Row{}.Values) && int(tile.Harm) < len(harms)
		}
	}
	return ok
}
