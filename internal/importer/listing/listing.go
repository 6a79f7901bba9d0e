// Package listing makes pools and workloads of the objects that kubectl lists.
//
// It decodes only the fields that bear on scheduling. A pod's environment is not among them.
package listing

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/azscalesim/azscalesim/internal/files/tree"
)

// The limits, at twice what Kubernetes supports and more.
const (
	maxObjects     = 500_000
	maxObjectBytes = 8 << 20
)

// Listing gathers objects. Its zero value has none.
type Listing struct {
	nodes   []*node
	groups  []*group
	byShape map[string]*group
	// owners are controllers, each with the pods that its template asks for.
	owners  []*group
	budgets []budget
	seen    map[objectKey]bool
	pools   []*Pool
}

type objectKey struct{ kind, namespace, name string }

// object has the fields that are read of any kind.
type object struct {
	Kind     string
	Metadata metadata
	Spec     struct {
		podSpec
		// Of a node.
		ProviderID    string
		Taints        []corev1.Taint
		Unschedulable bool
		// Of a controller.
		Replicas *int
		Template struct {
			Metadata metadata
			Spec     podSpec
		}
		// Of a budget.
		Selector                     *metav1.LabelSelector
		MinAvailable, MaxUnavailable *intstr.IntOrString
	}
	Status struct {
		Phase       corev1.PodPhase
		Allocatable corev1.ResourceList
		Conditions  []struct{ Type, Status string }
		NodeInfo    struct{ KubeletVersion string }
	}
}

type metadata struct {
	Name, Namespace   string
	DeletionTimestamp string
	Labels            map[string]string
	OwnerReferences   []metav1.OwnerReference
	Annotations       struct {
		SafeToEvict       string `json:"cluster-autoscaler.kubernetes.io/safe-to-evict"`
		SafeVolumes       string `json:"cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes"`
		ScaleDownDisabled string `json:"cluster-autoscaler.kubernetes.io/scale-down-disabled"`
	}
}

// Reads reports whether objects of a kind tell of pools or workloads.
func Reads(kind string) bool {
	switch kind {
	case "Node", "Pod", "DaemonSet", "Deployment", "StatefulSet", "PodDisruptionBudget":
		return true
	}
	return false
}

// IsEmpty reports whether no object has been added.
func (l *Listing) IsEmpty() bool { return len(l.seen) == 0 }

// Add adds one object in JSON. file is the caller's number for where it comes from.
func (l *Listing) Add(file int, text []byte) error {
	var o object
	if err := json.Unmarshal(text, &o); err != nil {
		return invalid(o.Kind, err)
	}
	return l.add(file, &o)
}

// embedded takes our own structs out of the path of a field.
var embedded = strings.NewReplacer("podspec.", "", "rules.", "")

// invalid leaves out the decoder's own message, which may quote a value.
func invalid(kind string, err error) error {
	if !Reads(kind) {
		kind = "object"
	}
	if wrong := new(json.UnmarshalTypeError); errors.As(err, &wrong) {
		return fmt.Errorf("a %s has a value of the wrong type in %s", kind,
			embedded.Replace(strings.ToLower(wrong.Field)))
	}
	return fmt.Errorf("a %s has a quantity or a field that Kubernetes does not take", kind)
}

func (l *Listing) add(file int, o *object) error {
	if o.Metadata.Namespace == "" && o.Kind != "Node" {
		o.Metadata.Namespace = metav1.NamespaceDefault
	}
	if o.Kind == "Node" {
		if err := l.checkCluster(file, o); err != nil {
			return err
		}
	}
	key := objectKey{o.Kind, o.Metadata.Namespace, o.Metadata.Name}
	switch {
	case l.seen[key] && key.name != "":
		return nil
	case len(l.seen) == maxObjects:
		return fmt.Errorf("its objects are %w of %d", tree.ErrLimit, maxObjects)
	case l.seen == nil:
		l.seen, l.byShape = map[objectKey]bool{}, map[string]*group{}
	}
	l.seen[key] = true
	switch o.Kind {
	case "Node":
		l.nodes = append(l.nodes, newNode(file, o))
	case "Pod":
		l.addPod(o)
	case "PodDisruptionBudget":
		return l.addBudget(o)
	default:
		l.addOwner(o)
	}
	return nil
}

// Read adds the items of a List in JSON, one at a time. It hands to other each item that
// may run or configure the autoscaler.
func (l *Listing) Read(file int, text io.Reader, other func(object []byte) error) error {
	in := &recorder{from: text}
	decoder := json.NewDecoder(in)
	for lists := 0; ; lists++ { // the output of several commands may have gone to one file
		if first, err := decoder.Token(); first != json.Delim('{') && lists > 0 &&
			!errors.Is(err, io.ErrUnexpectedEOF) {
			return nil
		}
		itemKind := ""
		for decoder.More() {
			var err error
			var value json.RawMessage
			switch key, _ := decoder.Token(); key {
			case "items":
				err = l.readItems(file, itemKind, decoder, in, other)
			case "kind":
				err = decoder.Decode(&value)
				itemKind = strings.TrimSuffix(strings.Trim(string(value), `"`), "List")
			default:
				err = decoder.Decode(&value)
			}
			if err != nil {
				return in.locate(err)
			}
		}
		if _, err := decoder.Token(); err != nil {
			return in.locate(err)
		}
	}
}

func (l *Listing) readItems(file int, kind string, decoder *json.Decoder, in *recorder,
	other func([]byte) error) error {
	if first, err := decoder.Token(); first != json.Delim('[') {
		return err
	}
	for decoder.More() {
		in.take(decoder.InputOffset())
		o := object{Kind: kind}
		err := decoder.Decode(&o)
		if isBroken(err) {
			return err
		}
		if Reads(o.Kind) && err != nil {
			return invalid(o.Kind, err)
		}
		isOwn := o.Spec.runsAutoscaler() || o.Spec.Template.Spec.runsAutoscaler()
		if Reads(o.Kind) && (!isOwn || o.Kind == "Pod") {
			if err := l.add(file, &o); err != nil {
				return err
			}
		}
		if text := in.take(decoder.InputOffset()); isOwn || !Reads(o.Kind) && o.Kind != "ReplicaSet" {
			if err := other(bytes.TrimLeft(text, ", \t\r\n")); err != nil {
				return err
			}
		}
	}
	_, err := decoder.Token()
	return err
}

func isBroken(err error) bool {
	var syntax *json.SyntaxError
	var read *readError
	return errors.As(err, &syntax) || errors.As(err, &read) || errors.Is(err, io.ErrUnexpectedEOF) ||
		errors.Is(err, io.EOF)
}

// A recorder keeps the text of the item in hand. It drops indentation, which is
// over half of kubectl's output and which the decoder would go through twice.
type recorder struct {
	from     io.Reader
	text     bytes.Buffer
	offset   int64 // of the start of text
	line     int   // the line breaks before that
	indented bool
}

type readError struct{ error }

func (e *readError) Unwrap() error { return e.error }

func (r *recorder) Read(p []byte) (int, error) {
	if r.text.Len() > maxObjectBytes {
		return 0, &readError{fmt.Errorf("an object's size is %w of %d MiB", tree.ErrLimit, maxObjectBytes>>20)}
	}
	n, err := r.from.Read(p[:min(len(p), 1<<16)])
	kept := 0
	for _, c := range p[:n] {
		if c != ' ' || !r.indented {
			p[kept], r.indented = c, c == '\n'
			kept++
		}
	}
	if r.text.Write(p[:kept]); err != nil && !errors.Is(err, io.EOF) {
		err = &readError{err}
	}
	return kept, err
}

// take returns the text up to an offset, and forgets it.
func (r *recorder) take(offset int64) []byte {
	text := r.text.Next(int(offset - r.offset))
	r.offset, r.line = offset, r.line+bytes.Count(text, []byte("\n"))
	return text
}

func (r *recorder) locate(err error) error {
	var syntax *json.SyntaxError
	switch {
	case errors.As(err, &syntax):
		err = errors.New("invalid JSON") // the decoder's message quotes the text
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("the listing is cut short")
	}
	return fmt.Errorf("line %d or below: %w", r.line+1, err)
}

var ownFlag = regexp.MustCompile(`^--(?:nodes=\S+:\S+:|node-group-auto-discovery)`)

// IsAutoscaler reports whether a container is the cluster-autoscaler.
func IsAutoscaler(name, image string, arguments []string) bool {
	const program = "cluster-autoscaler"
	image, _, _ = strings.Cut(image[strings.LastIndexByte(image, '/')+1:], ":")
	return name == program || strings.Contains(image, program) ||
		slices.ContainsFunc(arguments, func(word string) bool {
			return strings.HasSuffix(word, "/"+program) && !strings.HasPrefix(word, "-") || ownFlag.MatchString(word)
		})
}
