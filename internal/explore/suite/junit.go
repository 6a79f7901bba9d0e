package suite

import (
	"cmp"
	"encoding/xml"
	"io"
	"strings"
)

type junitRoot struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitFailure `xml:"failure"`
	Output  string        `xml:"system-out"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes the cases as JUnit XML, with a suite for each file.
func (cs Cases) WriteJUnit(w io.Writer) error {
	root := junitRoot{junitCounts: junitCounts{"simrun", len(cs), cs.Failed()}}
	for i := range cs {
		c := &cs[i]
		name := cmp.Or(c.Source.Scenario.Name, c.Source.Path)
		if c.Variant == "" {
			root.Suites = append(root.Suites, junitSuite{junitCounts: junitCounts{Name: c.Source.Path}})
		} else {
			name += "/" + c.Variant
		}
		suite, test := &root.Suites[len(root.Suites)-1], junitCase{Name: name, Class: c.Source.Path, Output: c.headline}
		if len(c.Surprises) > 0 {
			test.Failure = &junitFailure{strings.Join(c.Surprises, "; "), c.command() + "\n\n" + c.details}
			suite.Failures++
		}
		suite.Tests++
		suite.Cases = append(suite.Cases, test)
	}
	text, err := xml.MarshalIndent(root, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	return err
}
