package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/importer/demand"
	"github.com/azscalesim/azscalesim/internal/importer/terraform"
)

// Format is how a file is written. What a document in JSON or YAML is about follows from its keys.
type Format string

// The formats that are read.
const (
	JSON               Format = "json"
	YAML               Format = "yaml"
	Listing            Format = "listing" // a List of Kubernetes in JSON, of any size
	Terraform          Format = "terraform"
	TerraformVariables Format = "tfvars"
	Command            Format = "command"     // of the autoscaler, helm or az
	Assignments        Format = "assignments" // the keys of an AKS profile, or variables
	Status             Format = "status"      // the text of the status ConfigMap
	Described          Format = "describe"
	Curve              Format = "demand"
	Log                Format = "log"
)

// Formats lists those that a user may ask for.
var Formats = []Format{
	JSON, YAML, Listing, Terraform, TerraformVariables, Command, Assignments, Status, Described, Curve, Log,
}

// ParseFormat reads a format's name.
func ParseFormat(name string) (Format, error) {
	if f := Format(strings.ToLower(name)); slices.Contains(Formats, f) {
		return f, nil
	}
	return "", fmt.Errorf("the formats are %s", strings.Trim(fmt.Sprint(Formats), "[]"))
}

// The formats that are only recognized.
const (
	bicep         Format = "bicep"
	events        Format = "events"
	azTable       Format = "az table"
	kubectlTable  Format = "kubectl table"
	planText      Format = "plan text"
	terraformJSON Format = "tf.json"
	helmTemplate  Format = "chart template"
)

const (
	showCluster = "az aks show -g GROUP -n CLUSTER -o json"
	listCluster = "kubectl get nodes,pods,daemonsets,poddisruptionbudgets -A -o json"
	getStatus   = "kubectl -n kube-system get configmap cluster-autoscaler-status -o yaml"
)

func notReadError(what, instead string) error {
	return errors.New("it is " + what + ", which import does not read. Give " + instead)
}

var notRead = map[Format]error{
	bicep: notReadError("Bicep", "the output of "+showCluster),
	events: notReadError("a list of Kubernetes events",
		"the autoscaler's log (kubectl logs), or the output of "+getStatus),
	azTable: notReadError("a table of az",
		"the same command's output with -o json, such as that of "+showCluster),
	kubectlTable:  notReadError("a table of kubectl", "the output of "+listCluster),
	planText:      notReadError("a Terraform plan as text", terraform.GiveThePlan),
	terraformJSON: notReadError("Terraform in JSON syntax", terraform.GiveThePlan),
	helmTemplate:  notReadError("a template of a Helm chart", "the chart's values, or the output of helm template"),
}

var byEnding = []struct {
	ending string
	format Format
}{
	{".tf", Terraform}, {".tfvars", TerraformVariables}, {".tfvars.json", TerraformVariables},
	{".tf.json", terraformJSON}, {".bicep", bicep}, {".bicepparam", bicep},
}

// IsTerraform reports whether Terraform would take a file for one of its own.
func IsTerraform(name string) bool {
	f := formatOfName(name)
	return f == Terraform || f == TerraformVariables || f == terraformJSON
}

func formatOfName(name string) Format {
	for _, e := range byEnding {
		if strings.HasSuffix(strings.ToLower(filepath.Base(name)), e.ending) {
			return e.format
		}
	}
	return ""
}

type sign struct {
	format  Format
	pattern *regexp.Regexp
}

// sureSigns hold whatever else a text has, even lines of a log. The first that matches wins.
var sureSigns = []sign{
	{planText, regexp.MustCompile(`(?m)^ *[-+~]+ resource "\w+" "|^Terraform will perform the following actions`)},
	{Terraform, regexp.MustCompile(`(?m)^ *(?:(?:resource|data) +"?\w+"? +"?[\w-]+"?|` +
		`(?:variable|module|provider|output) +"[\w-]+"|` +
		`locals|terraform|auto_scaler_profile|default_node_pool) *\{`)},
	{bicep, regexp.MustCompile(`(?m)^(?:resource|module) \w+ '[^'\n]+' +(?:existing +)?=`)},
	{Described, regexp.MustCompile(`\A\s*Name: {2,}\S+\n(?:Namespace|Roles|Labels): `)},
	{events, regexp.MustCompile(`\A\s*(?:(?:NAMESPACE +)?LAST SEEN +TYPE |` +
		`(?:\S+ +)?\d+[smhd]\w*(?: \(.*\))? +(?:Normal|Warning) +[A-Z])`)},
	{helmTemplate, regexp.MustCompile(`(?m)^ *\{\{-? *(?:if|range|with|include) `)},
	{YAML, regexp.MustCompile(`\A(?:\s|#.*\n|---.*\n)*` +
		`(?:apiVersion|kind|cloudProvider|extraArgs|autoscalingGroups):\s`)},
}

// signs tell apart the texts that are no log.
var signs = []sign{
	{azTable, regexp.MustCompile(`\A\s*\w.*\n-{3,}(?: +-{3,})+ *\n`)},
	{kubectlTable, regexp.MustCompile(`\A\s*(?:NAMESPACE +)?NAME +[A-Z]{3}`)},
	{Status, regexp.MustCompile(`\A\s*(?:Cluster-autoscaler status at|Cluster-wide:|NodeGroups:|` +
		`Name: .*\n\s*Health:)`)},
	{Curve, demand.Header},
	{Command, regexp.MustCompile(`(?m)\A(?:\s|#.*\n)*(?:[$>] )?(?:--[a-z]|\S*cluster-autoscaler\s+[-\\])|` +
		`^\s*(?:[$>] )?(?:az aks|helm (?:install|upgrade)) `)},
	{TerraformVariables, regexp.MustCompile(`\A(?:\s|(?:#|//).*\n)*[a-z][a-z0-9_]*\s*=\s*["\[{\d<tfn]`)},
	{Assignments, regexp.MustCompile(`\A(?:\s|#.*\n)*(?:export +|set +|\$env:)?["']?[\w-]+ *=`)},
	{YAML, regexp.MustCompile(`(?m)^\s*(?:- +)?["']?[\w.-]+["']?:(?:\s|$)|^\s*- +["']?--[a-z]`)},
}

// FormatOf tells a file's format from its name and its start. isLog says whether that has lines
// of the autoscaler's log. A text with no structure of its own may still be a log further on.
func FormatOf(name, head string, isLog bool) Format {
	if f := formatOfName(name); f != "" {
		return f
	}
	head = tidy(head)
	if start := startOfJSON(head); start >= 0 {
		switch keys := firstKeys(head[start:]); {
		case slices.Contains(keys, "items") &&
			(slices.Contains(keys, "apiVersion") || slices.Contains(keys, "kind") || !isLog):
			return Listing
		case slices.Contains(keys, "apiVersion"), slices.Contains(keys, "terraform_version"), !isLog:
			return JSON
		}
		return Log
	}
	for _, s := range sureSigns {
		if s.pattern.MatchString(head) {
			return s.format
		}
	}
	for _, s := range signs {
		switch {
		case isLog || !s.pattern.MatchString(head):
		case s.format == TerraformVariables && profileFlag(firstName.FindString(head)) != "":
			return Assignments // the inside of Terraform's block
		default:
			return s.format
		}
	}
	return Log
}

var (
	firstName = regexp.MustCompile(`\w+`)
	// opening is where JSON starts, after at most a few lines of a tool's own that have no key in them.
	opening = regexp.MustCompile(`\A(?:\s*\n|[A-Z]\w*:? \w+ \w+ .*\n){0,20}\s*(\{\s*["}/]|\[\s*[{"\[\]/]|"[\w-]+"\s*:)`)
)

func startOfJSON(text string) int {
	if m := opening.FindStringSubmatchIndex(text[:min(len(text), 1<<14)]); m != nil {
		return m[2]
	}
	return -1
}

// firstKeys returns those keys of a JSON object that its start shows.
func firstKeys(start string) []string {
	var keys []string
	decoder := json.NewDecoder(strings.NewReader(start))
	if first, _ := decoder.Token(); first != json.Delim('{') {
		return nil
	}
	for {
		token, _ := decoder.Token()
		key, isKey := token.(string)
		if !isKey {
			return keys
		}
		if keys = append(keys, key); decoder.Decode(new(json.RawMessage)) != nil {
			return keys
		}
	}
}
