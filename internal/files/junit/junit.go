// Package junit writes test results as JUnit XML.
package junit

import (
	"encoding/xml"
	"io"
)

// Suite is some cases under one name.
type Suite struct {
	counts
	Cases []Case `xml:"testcase"`
}

type counts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

func (n *counts) add(test Case) {
	n.Tests++
	if test.Failure != nil {
		n.Failures++
	}
	if test.Error != nil {
		n.Errors++
	}
}

// Case is one test. It passed unless it has a Failure or an Error.
type Case struct {
	Name    string   `xml:"name,attr"`
	Class   string   `xml:"classname,attr"`
	Failure *Problem `xml:"failure"`
	Error   *Problem `xml:"error"`
	Output  string   `xml:"system-out"`
}

// Problem is what went wrong, in a line and in full.
type Problem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// NewSuite returns a suite with no cases.
func NewSuite(name string) Suite { return Suite{counts: counts{Name: name}} }

// Write writes the suites, with their counts.
func Write(w io.Writer, suites []Suite) error {
	root := struct {
		XMLName xml.Name `xml:"testsuites"`
		counts
		Suites []Suite `xml:"testsuite"`
	}{counts: counts{Name: "simrun"}}
	for _, suite := range suites {
		for _, test := range suite.Cases {
			suite.add(test)
			root.add(test)
		}
		root.Suites = append(root.Suites, suite)
	}
	text, err := xml.MarshalIndent(root, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	return err
}
