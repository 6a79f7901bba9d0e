package chart

import (
	"fmt"

	"github.com/azscalesim/azscalesim/plots/internal/sheet"
)

// Bars is counts out of one total, in groups.
type Bars struct {
	Heading
	Total  int
	Groups []BarGroup
}

// BarGroup is bars under one title.
type BarGroup struct {
	Title string
	Bars  []Bar
}

// Bar is one count.
type Bar struct {
	Title string
	Count int
	// Bad says that what it counts is harm.
	Bad bool
}

// Draw lays the bars out, all on one scale.
func (b *Bars) Draw(format sheet.Format) *sheet.Sheet {
	c := newPage(format)
	titles, counts := pick(c.narrow(), 162.0, 190), pick(c.narrow(), 92.0, 110)
	c.heading(b.Heading)
	c.Height -= 10
	for _, group := range b.Groups {
		c.section(group.Title)
		for _, bar := range group.Bars {
			track := sheet.Box{
				X: c.left() + titles, Y: c.Height, W: c.right() - c.left() - titles - counts, H: body.Leading(),
			}
			c.Text(body, sheet.Point{X: track.X - 8, Y: track.Y}, sheet.Right, c.Fit(body, bar.Title, titles-8))
			c.Fill(faultShade, track)
			if bar.Count > 0 {
				filled := track
				filled.W = max(track.W*float64(bar.Count)/float64(b.Total), 1.5)
				c.Fill(pick(bar.Bad, red, skyBlue), filled)
			}
			c.Text(body, sheet.Point{X: track.Right() + 8, Y: track.Y}, sheet.Left,
				c.Fit(body, share(bar.Count, b.Total), counts-8))
			c.Height = track.Bottom() + 3
		}
	}
	return c.finish(b.Heading)
}

// share never rounds a few down to none, or most up to all.
func share(count, total int) string {
	percent := (200*int64(count) + int64(total)) / (2 * int64(total))
	switch {
	case percent == 0 && count > 0:
		return fmt.Sprintf("%d (under 1%%)", count)
	case percent == 100 && count < total:
		return fmt.Sprintf("%d (over 99%%)", count)
	}
	return fmt.Sprintf("%d (%d%%)", count, percent)
}
