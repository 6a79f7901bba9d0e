package apiserver

// This file has the fields of Kubernetes' objects that the model can fill in.

import (
	"encoding/json"
	"time"
)

// A body is an object of any kind.
type body interface{ header() *head }

type head struct {
	Kind       string   `json:"kind"`
	APIVersion string   `json:"apiVersion"`
	Metadata   metadata `json:"metadata"`
}

func (h *head) header() *head { return h }

type metadata struct {
	Name            string            `json:"name"`
	Namespace       string            `json:"namespace,omitempty"`
	UID             string            `json:"uid,omitempty"`
	ResourceVersion string            `json:"resourceVersion,omitempty"`
	Created         time.Time         `json:"creationTimestamp,omitzero"`
	Deleted         time.Time         `json:"deletionTimestamp,omitzero"`
	Labels          map[string]string `json:"labels,omitempty"`
	Annotations     map[string]string `json:"annotations,omitempty"`
	Owners          []owner           `json:"ownerReferences,omitempty"`
}

type owner struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	UID        string `json:"uid"`
	Controller bool   `json:"controller"`
}

// A document is an object that only clients read: a ConfigMap or a Lease.
type document struct {
	head
	Data       map[string]string `json:"data,omitempty"`
	BinaryData map[string][]byte `json:"binaryData,omitempty"`
	Spec       json.RawMessage   `json:"spec,omitempty"`
}

type quantities map[string]string

type condition struct {
	Type    string    `json:"type"`
	Status  string    `json:"status"`
	Reason  string    `json:"reason,omitempty"`
	Changed time.Time `json:"lastTransitionTime,omitzero"`
}

type nodeObject struct {
	head
	Spec struct {
		ProviderID    string  `json:"providerID"`
		Unschedulable bool    `json:"unschedulable,omitempty"`
		Taints        []taint `json:"taints,omitempty"`
	} `json:"spec"`
	Status struct {
		Capacity    quantities  `json:"capacity"`
		Allocatable quantities  `json:"allocatable"`
		Conditions  []condition `json:"conditions"`
	} `json:"status"`
}

type taint struct {
	Key    string `json:"key"`
	Value  string `json:"value,omitempty"`
	Effect string `json:"effect"`
}

type podObject struct {
	head
	Spec   podSpec `json:"spec"`
	Status struct {
		Phase      string      `json:"phase"`
		Conditions []condition `json:"conditions,omitempty"`
	} `json:"status"`
}

type podTemplate struct {
	Metadata struct {
		Labels      map[string]string `json:"labels"`
		Annotations map[string]string `json:"annotations,omitempty"`
	} `json:"metadata"`
	Spec podSpec `json:"spec"`
}

type podSpec struct {
	NodeName      string            `json:"nodeName,omitempty"`
	Containers    [1]container      `json:"containers"`
	RestartPolicy string            `json:"restartPolicy"`
	SchedulerName string            `json:"schedulerName"`
	Priority      int32             `json:"priority"`
	GraceSeconds  int64             `json:"terminationGracePeriodSeconds"`
	NodeSelector  map[string]string `json:"nodeSelector,omitempty"`
	Tolerations   []toleration      `json:"tolerations,omitempty"`
	Volumes       []emptyDir        `json:"volumes,omitempty"`
	Spread        []spread          `json:"topologySpreadConstraints,omitempty"`
	Affinity      struct {
		Node struct {
			Required struct {
				Terms [1]nodeTerm `json:"nodeSelectorTerms"`
			} `json:"requiredDuringSchedulingIgnoredDuringExecution"`
		} `json:"nodeAffinity,omitzero"`
		Anti struct {
			Required []podTerm `json:"requiredDuringSchedulingIgnoredDuringExecution"`
		} `json:"podAntiAffinity,omitzero"`
	} `json:"affinity,omitzero"`
}

type container struct {
	Name      string `json:"name"`
	Image     string `json:"image"`
	Resources struct {
		Requests quantities `json:"requests,omitempty"`
		Limits   quantities `json:"limits,omitempty"`
	} `json:"resources"`
}

type toleration struct {
	Key      string `json:"key,omitempty"`
	Operator string `json:"operator"`
}

type emptyDir struct {
	Name     string   `json:"name"`
	EmptyDir struct{} `json:"emptyDir"`
}

type labelSelector struct {
	MatchLabels map[string]string `json:"matchLabels"`
}

type nodeTerm struct {
	Expressions []expression `json:"matchExpressions"`
}

type expression struct {
	Key      string   `json:"key"`
	Operator string   `json:"operator"`
	Values   []string `json:"values"`
}

type podTerm struct {
	Selector    labelSelector `json:"labelSelector"`
	TopologyKey string        `json:"topologyKey"`
}

type spread struct {
	podTerm
	MaxSkew           int    `json:"maxSkew"`
	WhenUnsatisfiable string `json:"whenUnsatisfiable"`
}

// A controllerObject is a ReplicaSet or a DaemonSet.
type controllerObject struct {
	head
	Spec struct {
		Replicas *int32        `json:"replicas,omitempty"`
		Selector labelSelector `json:"selector"`
		Template podTemplate   `json:"template"`
	} `json:"spec"`
	Status struct {
		Replicas int32 `json:"replicas,omitempty"`
	} `json:"status"`
}

type budgetObject struct {
	head
	Spec struct {
		// Each is a number, or a percentage as a string.
		MinAvailable   json.RawMessage `json:"minAvailable,omitempty"`
		MaxUnavailable json.RawMessage `json:"maxUnavailable,omitempty"`
		Selector       labelSelector   `json:"selector"`
	} `json:"spec"`
	Status struct {
		DisruptionsAllowed int32 `json:"disruptionsAllowed"`
		DesiredHealthy     int   `json:"desiredHealthy"`
		ExpectedPods       int32 `json:"expectedPods"`
	} `json:"status"`
}

func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // our own types, or JSON that has been read
	}
	return data
}
