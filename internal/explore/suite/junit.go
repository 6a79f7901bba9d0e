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
	Errors   int    `xml:"errors,attr"`
}

func (n *junitCounts) add(test junitCase) {
	n.Tests++
	if test.Failure != nil {
		n.Failures++
	}
	if test.Error != nil {
		n.Errors++
	}
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Output  string        `xml:"system-out"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes the cases as JUnit XML, with a suite for each file.
func (cs Cases) WriteJUnit(w io.Writer) error {
	root := junitRoot{junitCounts: junitCounts{Name: "simrun"}}
	for i := range cs {
		c := &cs[i]
		if c.Variant == "" {
			root.Suites = append(root.Suites, junitSuite{junitCounts: junitCounts{Name: c.Source.Path}})
		}
		suite, test := &root.Suites[len(root.Suites)-1], c.junit()
		suite.Cases = append(suite.Cases, test)
		suite.add(test)
		root.add(test)
	}
	text, err := xml.MarshalIndent(root, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	return err
}

func (c *Case) junit() junitCase {
	test := junitCase{Name: c.Source.Path, Class: c.Source.Path, Output: c.headline}
	if s := c.Source.Scenario; s != nil {
		test.Name = cmp.Or(s.Name, test.Name)
	}
	if c.Variant != "" {
		test.Name += "/" + c.Variant
	}
	switch {
	case c.Err != nil:
		firstLine, _, _ := strings.Cut(c.Err.Error(), "\n")
		test.Error = &junitProblem{firstLine, c.Err.Error()}
	case len(c.Surprises) > 0:
		test.Failure = &junitProblem{strings.Join(c.Surprises, "; "), c.command() + "\n\n" + c.details}
	}
	return test
}
