package config

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/internal/importer/listing"
)

// ReadListing adds a List of Kubernetes in JSON, which it reads as a stream.
func (s *Setup) ReadListing(file File, text io.Reader) error {
	r := s.reader(file)
	r.depth = 1 // its objects are parsed one by one, so their lines are not the file's
	err := s.Listing.Read(int(file), text, func(object []byte) error {
		r.parser = newParser()
		documents, err := r.parser.JSON(string(object))
		for _, n := range documents {
			for part := range n.All {
				part.Line = 0
			}
			r.noteSecrets(n)
			r.ownObject(n)
		}
		return err
	})
	if err == nil && r.found == 0 && s.Listing.IsEmpty() {
		return cmp.Or(r.hint, ErrUnknown)
	}
	return err
}

func isObject(n *tree.Node) bool {
	return n.Get("kind").Value() != "" && n.Find("metadata", "spec", "items", "data", "stringdata") != nil &&
		!isCluster(n)
}

// object reads an object of Kubernetes.
func (r *reader) object(n *tree.Node) {
	kind := n.Get("kind").Value()
	if items := n.Get("items"); items != nil {
		for _, item := range items.Items {
			if item.Kind == tree.Map && item.Get("kind") == nil { // as the API server lists them
				item.Add("kind", tree.Text(strings.TrimSuffix(kind, "List")))
			}
			r.object(item)
		}
		return
	}
	r.at(n)
	// The autoscaler's own manifest says nothing of the cluster's workloads.
	if isOwn := r.ownObject(n); isOwn && kind != "Pod" || !listing.Reads(kind) {
		return
	}
	text, err := json.Marshal(n)
	if err == nil {
		err = r.Listing.Add(int(r.file), text)
	}
	if r.found++; err != nil {
		r.fail("%v", err)
	}
}

// ownObject reads what runs or configures the autoscaler, and reports whether the object runs it.
func (r *reader) ownObject(n *tree.Node) bool {
	switch kind := n.Get("kind").Value(); kind {
	case "ConfigMap", "Secret":
		r.dataObject(kind, n)
	case "Application", "ApplicationSet":
		r.argo(n)
	case "HelmRelease", "HelmChart", "HelmChartConfig":
		r.flux(n)
	case "Event":
		r.hint = notRead[events]
	case "Kustomization":
		r.hint = notReadError("a Kustomization", "the output of kubectl kustomize")
	case "NodePool", "AKSNodeClass":
		r.hint = notReadError("a node pool of Karpenter", "the configuration of a cluster-autoscaler, if there is one")
	default:
		return r.podsOf(kind, n)
	}
	return false
}

// container is the autoscaler's, with what tells whether it is the one that counts.
type container struct {
	reader
	node  *tree.Node
	owner owner
	rank  int
	// created orders pods.
	created string
}

// The ranks of what holds a container. A Deployment is the newest word, and the others may be left from before it.
const (
	rankOwner = iota
	rankPod
	rankReplicaSet
)

// generated is the end of a name that a controller gave.
var generated = regexp.MustCompile(`(?:-[bcdfghjklmnpqrstvwxz2456789]{5,10}){1,2}$`)

func (r *reader) podsOf(kind string, n *tree.Node) (isOwn bool) {
	metadata, spec := n.Get("metadata"), n.Get("spec")
	c := container{reader: *r, owner: ownerOf(n), created: metadata.Get("creationTimestamp").Value()}
	pod := spec
	if template := spec.Get("template"); template != nil {
		pod = template.Get("spec")
	}
	i := slices.IndexFunc(pod.Get("containers").Children(), isAutoscaler)
	if i < 0 {
		return false
	}
	c.node = pod.Get("containers").Items[i]
	r.found++
	isIdle := spec.Get("replicas").Value() == "0"
	switch phase := n.Get("status").Get("phase").Value(); {
	case kind == "Pod" && (phase == "Succeeded" || phase == "Failed"), kind == "ReplicaSet" && isIdle:
		return true
	case kind == "Pod":
		c.rank, c.owner.name = rankPod, ""
		if metadata.Get("ownerReferences") != nil {
			c.owner.name = generated.ReplaceAllString(metadata.Get("name").Value(), "")
		}
	case kind == "ReplicaSet":
		c.rank, c.owner.name = rankReplicaSet, ""
	case isIdle:
		r.warn("its autoscaler has no replicas; the scenario runs one all the same")
	}
	r.containers = append(r.containers, c)
	return true
}

// claimContainers keeps, of each file's, those of the best rank.
func (s *Setup) claimContainers() {
	slices.SortStableFunc(s.containers, func(a, b container) int {
		return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.rank, b.rank), cmp.Compare(b.created, a.created))
	})
	var kept []container
	for _, c := range s.containers {
		if !slices.ContainsFunc(kept, func(k container) bool {
			return k.file == c.file && (k.rank < c.rank || c.rank != rankOwner && k.owner == c.owner)
		}) {
			kept = append(kept, c)
			c.claim(c.owner, func(r *reader) { r.container(c.node) })
		}
	}
	s.containers = nil
}

func argumentsOf(container *tree.Node) []*tree.Node {
	return slices.Concat(container.Get("command").Children(), container.Get("args").Children())
}

// isAutoscaler reports whether n is the autoscaler's container.
func isAutoscaler(n *tree.Node) bool {
	var words []string
	for _, w := range wordsOf(argumentsOf(n), nil) {
		words = append(words, w.text)
	}
	image := n.Get("image").Value()
	return (image != "" || len(words) > 0) && listing.IsAutoscaler(n.Get("name").Value(), image, words)
}

func (r *reader) container(n *tree.Node) {
	probe := n.Get("livenessProbe") != nil
	r.SelfHosted, r.AllFlags, r.Probe = true, true, &probe
	image := n.Get("image").Value()
	_, tag, _ := strings.Cut(image[strings.LastIndexByte(image, '/')+1:], ":")
	r.version(tag, Autoscaler)
	var env []variable
	for _, source := range n.Get("envFrom").Children() {
		env = append(env, r.allOf("ConfigMap", source.Get("configMapRef").Get("name").Value())...)
		env = append(env, r.allOf("Secret", source.Get("secretRef").Get("name").Value())...)
	}
	for _, item := range n.Get("env").Children() {
		v := variable{name: item.Get("name").Value(), value: item.Get("value").Value(), line: item.Line}
		if from := item.Get("valueFrom"); from != nil {
			v.value = cmp.Or(r.keyOf("ConfigMap", from.Get("configMapKeyRef")),
				r.keyOf("Secret", from.Get("secretKeyRef")), elsewhere)
		}
		env = append(env, v)
	}
	r.commandLine(wordsOf(argumentsOf(n), r.environment(env)))
}

// A variable is one of a container's environment.
type variable struct {
	name, value string
	line        int
}

// elsewhere stands for a value in an object that the files lack.
const elsewhere = "$(elsewhere)"

// environment reads the variables, of which the later wins, and returns those that an argument may use.
func (r *reader) environment(env []variable) map[string]string {
	const longest = 200
	values := map[string]string{}
	for _, v := range env {
		r.line = cmp.Or(v.line, r.line)
		if r.variable(v.name, v.value); len(v.value) <= longest {
			values[v.name] = v.value
		}
	}
	return values
}

// dataKey names a value of a ConfigMap or a Secret.
type dataKey struct{ kind, name, key string }

func (r *reader) dataObject(kind string, n *tree.Node) {
	const mostKept = 10_000
	if r.data == nil {
		r.data = map[dataKey]string{}
	}
	name := n.Get("metadata").Get("name").Value()
	for _, section := range []string{"data", "stringData"} {
		for _, item := range n.Get(section).Children() {
			decoded, err := base64.StdEncoding.DecodeString(item.Text)
			if kind == "Secret" && section == "data" && err == nil {
				item.Text = string(decoded)
				r.noteSecret(item.Key, item.Text)
			}
			if len(r.data) < mostKept {
				r.data[dataKey{kind, name, item.Key}] = item.Text
			}
			r.dataEntry(item.Key, item)
		}
	}
}

// dataEntry reads a file that a ConfigMap or a Secret holds. Others may use the same keys for something else.
func (r *reader) dataEntry(key string, n *tree.Node) {
	r.at(n)
	r.depth++
	defer func() { r.depth-- }()
	switch key = tree.FoldKey(key); {
	case key == "priorities" && (ranked.MatchString(n.Text) || n.Kind == tree.Map):
		r.priorities(n)
	case key == "status" && statusMark.MatchString(n.Text):
		r.status(n.Text)
	case (key == "azure.json" || key == "cloudconfig") && startOfJSON(n.Text) >= 0:
		if file := r.within(n, key); file != nil && isConfigFile(file) {
			r.document(file)
		}
	}
}

// keyOf returns the value that a reference names, or "".
func (r *reader) keyOf(kind string, reference *tree.Node) string {
	if key := reference.Get("key").Value(); key != "" {
		return r.data[dataKey{kind, reference.Get("name").Value(), key}]
	}
	return ""
}

func (r *reader) allOf(kind, name string) []variable {
	var env []variable
	for key, value := range r.data {
		if key.kind == kind && key.name == name {
			env = append(env, variable{name: key.key, value: value})
		}
	}
	if name != "" && len(env) == 0 {
		r.warn("the variables from the %s %s are left out, as no file has it", kind, shown(name))
	}
	slices.SortFunc(env, func(a, b variable) int { return cmp.Compare(a.name, b.name) })
	return env
}

var describedEntry = regexp.MustCompile(`(?m)^([\w.-]+):\n----\n`)

// described reads what kubectl describe prints of a ConfigMap. Of anything else it leaves too much out.
func (r *reader) described(text string) error {
	text, _, _ = strings.Cut(text, "\nBinaryData\n")
	text, _, _ = strings.Cut(text, "\nEvents:")
	values := describedEntry.Split(text, -1)[1:]
	for i, m := range describedEntry.FindAllStringSubmatch(text, -1) {
		r.dataEntry(m[1], tree.Text(values[i]))
	}
	if r.found == 0 {
		return notReadError("the output of kubectl describe",
			"that of kubectl get with -o yaml, or for a whole cluster "+listCluster)
	}
	return nil
}
