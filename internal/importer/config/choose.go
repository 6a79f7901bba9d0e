package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/text/prose"
)

// A claim is a part of a file that belongs to one cluster or autoscaler, of which the files may have several.
type claim struct {
	owner
	read func()
}

// An owner is a cluster or an autoscaler. Names of different sorts cannot be compared.
type owner struct {
	sort sort
	// group is the resource group or namespace, if known, and alias another name that chooses it.
	group, name, alias string
}

type sort string

const (
	azureClusters     sort = "clusters"
	terraformClusters sort = "clusters in Terraform"
	autoscalers       sort = "autoscalers"
)

func (o owner) is(other owner) bool {
	return o.sort == other.sort && strings.EqualFold(o.name, other.name) &&
		(o.group == "" || other.group == "" || strings.EqualFold(o.group, other.group))
}

func (o owner) answersTo(choice string) bool {
	return slices.ContainsFunc([]string{o.name, o.alias, o.group + "/" + o.name}, func(name string) bool {
		return strings.EqualFold(name, choice)
	})
}

// claim puts off reading until it is known that the owner is the one to import. One with no name always is.
func (r *reader) claim(o owner, read func(*reader)) {
	later := *r
	r.claims = append(r.claims, claim{o, func() { read(&later) }})
}

func (s *Setup) choose(choice string) error {
	var chosen []owner
	answered := choice == ""
	for _, sort := range []sort{azureClusters, terraformClusters, autoscalers} {
		var all []owner
		for _, c := range s.claims {
			if c.sort == sort && c.name != "" && !slices.ContainsFunc(all, c.is) {
				all = append(all, c.owner)
			}
		}
		named := slices.DeleteFunc(slices.Clone(all), func(o owner) bool {
			return choice == "" || !o.answersTo(choice)
		})
		switch answered = answered || len(named) > 0; {
		case len(named) == 1:
			chosen = append(chosen, named[0])
		case len(all) > 1:
			const format = "the files hold %d %s: %s. A scenario is of one: " +
				"choose it with --cluster NAME, or give only its files"
			return fmt.Errorf(format, len(all), sort, prose.List(namesOf(all), 20))
		default:
			chosen = append(chosen, all...)
		}
	}
	if !answered {
		return errors.New("--cluster names no cluster or autoscaler that the files hold")
	}
	for _, c := range s.claims {
		if c.name == "" || slices.ContainsFunc(chosen, c.is) {
			c.read()
		}
	}
	s.claims = nil
	return nil
}

func namesOf(all []owner) []string {
	uses := map[string]int{}
	for _, o := range all {
		uses[strings.ToLower(o.name)]++
	}
	var names []string
	for _, o := range all {
		switch {
		case o.sort == terraformClusters && o.alias != "":
			names = append(names, fmt.Sprintf("%s (%s)", shown(strings.ToLower(o.alias)), o.name))
		case o.sort == terraformClusters:
			names = append(names, o.name)
		case uses[strings.ToLower(o.name)] > 1:
			names = append(names, shown(strings.ToLower(o.group+"/"+o.name)))
		default:
			names = append(names, shown(strings.ToLower(o.name)))
		}
	}
	return names
}
