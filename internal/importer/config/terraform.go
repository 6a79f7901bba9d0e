package config

import (
	"cmp"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/internal/importer/terraform"
)

// evaluateTerraform takes the files of each folder for a root module.
func (s *Setup) evaluateTerraform() error {
	if len(s.modules) == 0 && len(s.inputs) > 0 {
		return errors.New(s.inputs[0].Path +
			": it has values for Terraform's variables; give the folder or the .tf files too")
	}
	// Terraform loads these first, whatever the order of the others.
	slices.SortStableFunc(s.inputs, func(a, b terraform.File) int {
		return cmp.Compare(terraform.LoadOrder(a.Path), terraform.LoadOrder(b.Path))
	})
	for rest := s.modules; len(rest) > 0; {
		first := rest[0]
		beside := func(f terraform.File) bool { return filepath.Dir(f.Path) == filepath.Dir(first.Path) }
		files := slices.DeleteFunc(slices.Clone(rest), func(f terraform.File) bool { return !beside(f) })
		rest = slices.DeleteFunc(rest, beside)
		c, err := terraform.Evaluate(files, s.inputs)
		if err != nil {
			return err
		}
		for _, value := range c.Secrets {
			s.addSecret(value)
		}
		var skipped []string
		for _, skip := range c.Skipped {
			s.reader(s.FileNamed(skip.File)).warn("%s", skip.Text)
			skipped = append(skipped, skip.File+": "+skip.Text)
		}
		r := s.reader(s.FileNamed(first.Path))
		if r.resources(c.Resources); r.found == 0 {
			return errors.New(cmp.Or(strings.Join(skipped, "\n"), first.Path+": "+r.hint.Error()))
		}
	}
	s.modules, s.inputs = nil, nil
	return nil
}

func (r *reader) resources(all []terraform.Resource) {
	r.hint = errors.New("its Terraform has no azurerm_kubernetes_cluster, " +
		"no node pool and no helm_release of the autoscaler")
	clusters, networks := map[string]owner{}, map[string]*tree.Node{}
	for _, c := range all {
		if c.Type == terraform.Cluster {
			o := owner{sort: terraformClusters, name: c.Address}
			if name := c.Values.Get("name").Value(); unresolved(name) == "" {
				o.alias = name
			}
			clusters[c.Address], networks[c.Address] = o, networkOf(c.Values)
		}
	}
	for _, resource := range all {
		if resource.File != "" {
			r.file = r.FileNamed(resource.File)
		}
		r.line = resource.Line
		n := resource.Values
		r.noteSecrets(n)
		why := unresolved(n.Value())
		if resource.Type == terraform.HelmRelease &&
			(why == "" || !strings.Contains(n.Find("chart").Value(), chartName)) {
			r.terraformRelease(resource)
			continue
		}
		r.found++
		cluster, isLinked := clusters[cmp.Or(n.Get("kubernetes_cluster_id").Value(), resource.Address)]
		switch {
		case why != "":
			r.fail("the count or for_each of %s cannot be worked out: %s", resource.Address, why)
		case resource.Type == terraform.Cluster:
			r.claim(cluster, func(r *reader) { r.terraformCluster(n) })
		case !isLinked && len(clusters) > 1:
			r.fail("it cannot be told to which of the clusters %s belongs", resource.Address)
		default:
			r.claim(cmp.Or(cluster, clusterOf(n.Get("kubernetes_cluster_id").Value())), func(r *reader) {
				r.nameByAddress(resource)
				r.terraformPool(n, networks[cluster.name])
			})
		}
	}
}

func (r *reader) terraformCluster(n *tree.Node) {
	r.OnAKS = true
	r.version(find(n, "kubernetes_version", "current_kubernetes_version").Value(), ControlPlane)
	for _, pool := range n.Get("default_node_pool").Children() {
		if why := unresolved(r.at(pool)); why != "" {
			r.fail("default_node_pool cannot be worked out: %s", why)
			continue
		}
		pool.Add("mode", tree.Text("System"))
		r.terraformPool(pool, networkOf(n))
	}
	for _, profile := range n.Get("node_provisioning_profile").Children() {
		r.provisioning(profile)
	}
	for _, profile := range n.Get("auto_scaler_profile").Children() {
		// Version 3 of the provider, which has this name for autoscaling, sends true where AKS's default is false.
		const skipLocal = "skip_nodes_with_local_storage"
		if profile.Kind == tree.Map && find(profile, skipLocal) == nil &&
			n.Get("default_node_pool").Child("0").Get("enable_auto_scaling") != nil {
			profile.Add(skipLocal, tree.Plain("true"))
		}
		r.profile(profile)
	}
	r.AllFlags = true
}

var lastStep = regexp.MustCompile(`([\w-]+)"?\]?$`)

// nameByAddress names a pool whose own name no variable would settle, such as one with a random end.
func (r *reader) nameByAddress(pool terraform.Resource) {
	name := pool.Values.Get("name")
	needs, _ := terraform.Unknown(name.Value())
	m := lastStep.FindStringSubmatch(pool.Address)
	isVariable := func(need string) bool { return strings.HasPrefix(need, "var.") }
	if m == nil || len(needs) == 0 || slices.ContainsFunc(needs, isVariable) {
		return
	}
	standIn := "pool-" + strconv.Itoa(len(r.Pools)+1)
	if count(m[1]) == nil && !slices.ContainsFunc(r.Pools, func(p Pool) bool { return p.Name == m[1] }) {
		standIn = m[1]
	}
	r.warn("pool %s is not called so in Azure: for its name, %s", shown(standIn), unresolved(name.Value()))
	name.Become(tree.Text(standIn))
}

func networkOf(cluster *tree.Node) *tree.Node { return cluster.Get("network_profile").Child("0") }

// terraformPool adds the defaults of the provider, and those of AKS that follow from the cluster's network.
func (r *reader) terraformPool(n, network *tree.Node) {
	orElse := func(key, value string) {
		if find(n, key) == nil {
			n.Items = slices.DeleteFunc(n.Items, func(item *tree.Node) bool { return item.Key == key })
			n.Add(key, tree.Plain(value))
		}
	}
	orElse("mode", "User")
	orElse("min_count", "0")
	switch mode := network.Get("network_plugin_mode").Value(); {
	case strings.EqualFold(mode, "overlay"):
		orElse("max_pods", "250")
	case mode == "" && network.Get("network_plugin").Value() == "azure" && n.Get("pod_subnet_id").Value() == "":
		orElse("max_pods", "30")
	}
	// Here count is Terraform's own, and not the pool's.
	n.Items = slices.DeleteFunc(n.Items, func(item *tree.Node) bool { return item.Key == "count" })
	r.agentPool(n, true)
}

func (r *reader) terraformRelease(resource terraform.Resource) {
	n := resource.Values
	r.helmRelease(owner{sort: autoscalers, name: resource.Address}, n.Find("chart").Value(), func(h helmRelease) {
		values := n.Get("values")
		for _, text := range append([]*tree.Node{values}, values.Children()...) {
			if text.Value() != "" {
				h.merge(text)
			}
		}
		for _, list := range []string{"set", "set_list", "set_sensitive"} {
			h.set(n.Get(list))
		}
	})
}
