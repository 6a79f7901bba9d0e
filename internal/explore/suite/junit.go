package suite

import (
	"cmp"
	"io"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/junit"
)

// WriteJUnit writes the cases as JUnit XML, with a suite for each file.
func (cs Cases) WriteJUnit(w io.Writer) error {
	var suites []junit.Suite
	for i := range cs {
		c := &cs[i]
		if c.Variant == "" {
			suites = append(suites, junit.NewSuite(c.Source.Path))
		}
		suite := &suites[len(suites)-1]
		suite.Cases = append(suite.Cases, c.junit())
	}
	return junit.Write(w, suites)
}

func (c *Case) junit() junit.Case {
	test := junit.Case{Name: c.Source.Path, Class: c.Source.Path, Output: c.headline}
	if s := c.Source.Scenario; s != nil {
		test.Name = cmp.Or(s.Name, test.Name)
	}
	if c.Variant != "" {
		test.Name += "/" + c.Variant
	}
	switch {
	case c.Err != nil:
		firstLine, _, _ := strings.Cut(c.Err.Error(), "\n")
		test.Error = &junit.Problem{Message: firstLine, Text: c.Err.Error()}
	case len(c.Surprises) > 0:
		test.Failure = &junit.Problem{Message: strings.Join(c.Surprises, "; "), Text: c.command() + "\n\n" + c.details}
	}
	return test
}
