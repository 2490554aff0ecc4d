package sweep

import (
	"cmp"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// combine calls visit with a choice from each axis, in every way, the last varying
// fastest. It reports whether visit asked for more each time.
func combine(axes []*axis, chosen []choice, visit func([]choice) bool) bool {
	if len(axes) == 0 {
		return visit(chosen)
	}
	for _, source := range axes[0].sources {
		for c := range source {
			if !combine(axes[1:], append(chosen, c), visit) {
				return false
			}
		}
	}
	return true
}

// A combination is a choice from each axis, which names one instance of the sweep.
type combination struct {
	spec     catalog.Spec
	graph    *graphs.Graph     // if it is already read
	instance *catalog.Instance // if it is already built
	epsilon  string            // empty for the default
	series   string            // the label of its [Series]
	interval bool              // a parameter is an interval
	err      error             // why it is no instance
}

// combination puts together a choice from each axis.
func (s *Sweep) combination(chosen []choice) combination {
	if len(chosen) == 1 && chosen[0].instance != nil {
		return s.builtCombination(chosen[0].instance)
	}
	flags := make(map[string]string, len(chosen))
	comb := combination{spec: catalog.Spec{Chain: s.chain, Flags: flags}}
	var labels []string
	fromList := false
	for i, c := range chosen {
		a := s.axes[i]
		comb.err = cmp.Or(comb.err, c.err)
		comb.interval = comb.interval || a.intervals && ratfunc.IsRange(c.text)
		switch a.flag {
		case graphsFlag:
			flags[graphFlag] = c.text
			comb.graph = c.graph
			fromList = c.graph != nil || strings.HasPrefix(c.text, digraphPrefix)
		case marginsFlag:
			flags["rows"], flags["cols"], _ = strings.Cut(c.text, "/")
		case paramFlag:
			flags[paramFlag] = strings.TrimPrefix(flags[paramFlag]+","+a.name+"="+c.text, ",")
		case epsilonFlag:
			comb.epsilon = c.text
		default:
			flags[a.flag] = c.text
		}
		if a.varies && a.name != "" && !slices.Contains(s.byNames, a.name) {
			labels = append(labels, a.name+"="+c.text)
		} else if c.family != "" && len(a.sources) > 1 {
			labels = append(labels, c.family)
		}
	}
	if fromList {
		delete(flags, formatFlag) // which was that of the list
	}
	comb.series = strings.Join(labels, ", ")
	return comb
}

// builtCombination returns the combination of an instance that the caller built.
func (s *Sweep) builtCombination(in *catalog.Instance) combination {
	var labels []string
	for _, name := range s.parameters {
		if value := in.Numbers[name]; value != nil && !slices.Contains(s.byNames, name) {
			labels = append(labels, name+"="+value.RatString())
		}
	}
	return combination{spec: in.Spec, instance: in, series: strings.Join(labels, ", ")}
}
