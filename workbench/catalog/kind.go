// Package catalog turns a chain's name and parameters, as a user types them,
// into a chain. It holds the one list of chains.
package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/suggest"
)

// A Kind declares a chain. Its flags, its help and its sweeps follow from this.
type Kind struct {
	Name    string
	Aliases []string
	Summary string // one line
	Rule    string // the states, their weights and one step
	Source  string
	Example string // the flags of a small instance
	// TestExample is the flags of a small test against the chain's law, if that is a null model.
	TestExample string

	params []Param
	build  func(*builder) (chain.Chain, error)
}

// A Param declares a flag.
type Param struct {
	Name    string
	Aliases []string
	Value   string // what help calls its value; empty for a switch
	Default string
	Usage   string
	Number  bool // it holds one exact number
}

// Params returns the chain's parameters, and then those of every chain.
func (k Kind) Params() []Param {
	return distinct(k.params, []Param{lazy, hold, walksParam, pathsParam})
}

// distinct joins lists of parameters, which may share some.
func distinct(lists ...[]Param) []Param {
	all := slices.Concat(lists...)
	kept := all[:0]
	for _, p := range all {
		if !slices.ContainsFunc(kept, func(q Param) bool { return q.Name == p.Name }) {
			kept = append(kept, p)
		}
	}
	return kept
}

// Param returns the parameter with the given name or alias.
func (k Kind) Param(name string) (Param, error) { return k.paramAmong(k.Params(), name) }

func (k Kind) paramAmong(params []Param, name string) (Param, error) {
	var known []string
	for _, p := range params {
		if p.Name == name || slices.Contains(p.Aliases, name) {
			return p, nil
		}
		known = append(known, "--"+p.Name)
	}
	return Param{}, suggest.Unknown(k.Name+" flag", "--"+name, known)
}

// Lookup returns the chain with the given name or alias.
func Lookup(name string) (Kind, error) {
	var known []string
	for _, k := range Kinds() {
		if k.Name == name || slices.Contains(k.Aliases, name) {
			return k, nil
		}
		known = append(known, k.Name)
	}
	if meant := commonName(name); meant != nil {
		var choices []string
		for _, k := range meant {
			choices = append(choices, k.Name+" ("+k.Summary+")")
		}
		return Kind{}, fmt.Errorf("%q may mean several chains; choose from %s", name, strings.Join(choices, ", "))
	}
	return Kind{}, suggest.Unknown("chain", name, known)
}
