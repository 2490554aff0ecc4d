package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// The flags that a sweep reads in its own way.
const (
	graphFlag   = "graph"
	graphsFlag  = "graphs"
	formatFlag  = "graph-format"
	marginsFlag = "margins"
	paramFlag   = "param"
	epsilonFlag = "epsilon"
)

// Params returns the flags by which a sweep of a chain names its instances.
func Params(kind catalog.Kind) []catalog.Param {
	var params []catalog.Param
	for _, p := range kind.Params() {
		switch {
		case p.Name == graphFlag:
			p.Name, p.Aliases, p.Value = graphsFlag, []string{graphFlag}, "GRAPHS"
			p.Usage = "graphs such as grid:2x2..6 or connected:3..7 (see `oddwalk list graphs`), a file of one graph, a list in graph6 or sparse6, or - for such a list on standard input"
		case p.Number:
			p.Usage += "; or a list such as 1/2,1,3..5"
		case p.Name == paramFlag:
			p.Usage += ", or lists of them such as n=3..6,p=1/3,1/2"
		case listers[p.Name] != nil:
			p.Usage += "; a number may be a range A..B, and all:N is every one of size N"
		case p.Value == "LIST":
			p.Usage += "; a number may be a range A..B"
		}
		p.Aliases = slices.DeleteFunc(slices.Clone(p.Aliases), func(name string) bool { return name == "columns" })
		if params = append(params, p); p.Name == "cols" {
			params = append(params, catalog.Param{Name: marginsFlag, Value: "all:N", Usage: "all row sums and column sums with total N, which may be a range A..B"})
		}
	}
	return append(params, catalog.Param{
		Name: epsilonFlag, Value: "ε", Number: true, Default: "1/4", Usage: "the distance at which the chain has mixed; or a list such as 1/4,1e-3",
	})
}

// A choice is one value of an axis.
type choice struct {
	text   string
	graph  *graphs.Graph // if the text names one that is already read
	family string        // the range that it comes from, if the axis has several
	err    error         // of a line that is no graph, or with no text of the whole input
}

// An axis is a flag, or a script's parameter, with all its values.
type axis struct {
	flag    string
	name    string // of the quantity that has its value, if it is a number
	varies  bool
	sources []iter.Seq[choice]
}

// listers stream what all:N means to each flag. Margins are spelt ROWS/COLS.
var listers = map[string]func(n int, yield func(string) bool){
	"degrees": func(n int, yield func(string) bool) {
		fixtures.DegreeSequences(n)(func(degrees []int) bool { return yield(ints.Commas(degrees)) })
	},
	"intervals": func(n int, yield func(string) bool) {
		fixtures.IntervalFamilies(n)(func(rows []fixtures.Interval) bool { return yield(fixtures.IntervalsSpec(rows)) })
	},
	marginsFlag: func(n int, yield func(string) bool) {
		fixtures.Margins(n)(func(rows, cols []int) bool { return yield(ints.Commas(rows) + "/" + ints.Commas(cols)) })
	},
}

// maxListed is the largest N of all:N. No such list would end long before it.
const maxListed = 100

// readAxes makes an axis of each flag. Graphs come first, since standard input can
// be read only once, and numbers last.
func (s *Sweep) readAxes(flags map[string][]string) error {
	for _, p := range Params(s.kind) {
		if err := s.readFlag(p, flags); err != nil {
			return fmt.Errorf("--%s: %w", p.Name, err)
		}
	}
	if flags[marginsFlag] != nil && len(flags["rows"])+len(flags["cols"]) > 0 {
		return errors.New("give --margins, or --rows and --cols, not both")
	}
	rank := func(a *axis) int {
		return slices.Index([]bool{a.flag == graphsFlag, a.name == "", true}, true)
	}
	slices.SortStableFunc(s.axes, func(a, b *axis) int { return rank(a) - rank(b) })
	return nil
}

func (s *Sweep) readFlag(p catalog.Param, flags map[string][]string) error {
	values := flags[p.Name]
	for _, value := range values {
		var err error
		switch {
		case value == "":
			err = errors.New("the value is empty")
		case p.Name == graphsFlag:
			err = s.addGraphs(value, flags[formatFlag])
		case p.Name == paramFlag:
			err = s.addScriptValues(value)
		case p.Number:
			err = s.axis(p.Name, p.Name).addNumbers(value)
		case p.Value == "FILE":
			s.axis(p.Name, "").add(slices.Values([]choice{{text: value}}), "", false)
			err = s.inputs.Add(value)
		default:
			err = s.axis(p.Name, "").addRange(value, len(values) > 1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// axis returns the axis with the given flag and name, which it begins if need be.
func (s *Sweep) axis(flag, name string) *axis {
	i := slices.IndexFunc(s.axes, func(a *axis) bool { return a.flag == flag && a.name == name })
	if i < 0 {
		i, s.axes = len(s.axes), append(s.axes, &axis{flag: flag, name: name})
	}
	return s.axes[i]
}

// add appends values, which are of the given family if there are many of them.
func (a *axis) add(values iter.Seq[choice], family string, many bool) {
	a.varies = many || len(a.sources) > 0
	a.sources = append(a.sources, func(yield func(choice) bool) {
		for c := range values {
			if many {
				c.family = family
			}
			if !yield(c) {
				return
			}
		}
	})
}

func (a *axis) addRange(value string, several bool) error {
	texts, err := fixtures.Expand(value)
	if err != nil {
		return err
	}
	list, all := listers[a.flag], strings.HasPrefix(value, "all:")
	size := func(text string) int {
		n, _ := strconv.Atoi(strings.TrimPrefix(text, "all:")) // 0 is refused
		return n
	}
	if all = all && list != nil; all || a.flag == marginsFlag {
		for text := range texts {
			if n := size(text); !all || n < 1 || n > maxListed {
				return fmt.Errorf("%q is not all:N with N from 1 to %d", text, maxListed)
			}
		}
	}
	family := ""
	if several && a.name == "" {
		family = value
	}
	a.add(func(yield func(choice) bool) {
		more := true
		emit := func(text string) bool {
			more = yield(choice{text: text})
			return more
		}
		texts(func(text string) bool {
			if !all {
				return emit(text)
			}
			list(size(text), emit)
			return more
		})
	}, family, all || strings.Contains(value, ".."))
	return nil
}

// addNumbers reads "1/2,1,3..5", and tries the ends of each range.
func (a *axis) addNumbers(list string) error {
	for item := range strings.SplitSeq(list, ",") {
		item = strings.TrimSpace(item)
		if err := a.addRange(item, false); err != nil {
			return err
		}
		texts, _ := fixtures.Expand(item) // as addRange has done
		for first := range texts {
			if _, err := a.number(first); err != nil {
				return err
			}
			break
		}
	}
	return nil
}

// addScriptValues reads "n=3..6,p=1/3,1/2".
func (s *Sweep) addScriptValues(list string) error {
	name := ""
	for item := range strings.SplitSeq(list, ",") {
		if before, after, ok := strings.Cut(item, "="); ok {
			name, item = strings.TrimSpace(before), after
		}
		if name == "" {
			return fmt.Errorf("cannot read %q; write it like n=3..6,p=1/3,1/2", list)
		}
		if err := s.axis(paramFlag, name).addNumbers(item); err != nil {
			return err
		}
	}
	return nil
}

func (a *axis) number(text string) (quantity.Quantity, error) {
	r, err := quantity.ParseRat(text)
	if err == nil && a.flag == epsilonFlag && (r.Sign() <= 0 || r.Num().Cmp(r.Denom()) >= 0) {
		err = fmt.Errorf("%s is not strictly between 0 and 1", text)
	}
	return quantity.Rat(r), err
}

// combine calls visit with a choice from each axis, in every way, the last varying fastest.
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

// A point is an instance of the sweep, as its choices name it.
type point struct {
	spec    catalog.Spec
	graph   *graphs.Graph
	epsilon string // empty for the default
	series  string // what sets it apart from other series, in a fit
	err     error
}

func (s *Sweep) point(chosen []choice) point {
	p := point{spec: catalog.Spec{Chain: s.kind.Name, Flags: make(map[string]string, len(chosen))}}
	flags := p.spec.Flags
	var labels []string
	for i, c := range chosen {
		a := s.axes[i]
		switch p.err = cmp.Or(p.err, c.err); a.flag {
		case graphsFlag:
			flags[graphFlag], p.graph = c.text, c.graph
		case marginsFlag:
			flags["rows"], flags["cols"], _ = strings.Cut(c.text, "/")
		case paramFlag:
			flags[paramFlag] = strings.TrimPrefix(flags[paramFlag]+","+a.name+"="+c.text, ",")
		case epsilonFlag:
			p.epsilon = c.text
		default:
			flags[a.flag] = c.text
		}
		if a.varies && a.name != "" && !slices.Contains(s.byNames, a.name) {
			labels = append(labels, a.name+"="+c.text)
		} else if c.family != "" && len(a.sources) > 1 {
			labels = append(labels, c.family)
		}
	}
	if p.graph != nil {
		delete(flags, formatFlag) // which spoke of the list
	}
	p.series = strings.Join(labels, ", ")
	return p
}
