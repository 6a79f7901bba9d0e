package main

import (
	"fmt"
	"time"
)

func progressLine(done, total int64, unit string, spent time.Duration) string {
	if done > 0 && done >= total {
		return "shrinking what was found"
	}
	line := bar(done, total, unit)
	if done > 0 {
		left := spent / time.Duration(done) * time.Duration(total-done)
		line += fmt.Sprintf(", %v left", left.Round(time.Second))
	}
	return line
}
