package sweep

import (
	"errors"
	"fmt"
	"iter"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
	"github.com/oddwalk/oddwalk/workbench/catalog"
	"github.com/oddwalk/oddwalk/workbench/formula"
)

// The flags that a sweep reads in its own way.
const (
	graphFlag   = "graph"
	graphsFlag  = "graphs"
	formatFlag  = "graph-format"
	marginsFlag = "margins"
	scriptFlag  = "script"
	paramFlag   = "param"
	epsilonFlag = "epsilon"
)

// The flags that only a sweep has.
var (
	graphsParam = catalog.Param{
		Name: graphsFlag, Aliases: []string{graphFlag}, Value: "GRAPHS",
		Usage: "graphs such as grid:2x2..6 or connected:3..7 (see `oddwalk list graphs`), a file of one graph, " +
			"a list in graph6, sparse6 or digraph6, or - for such a list on standard input",
	}
	marginsParam = catalog.Param{
		Name: marginsFlag, Value: "all:N",
		Usage: "all row sums and column sums with total N, which may be a range A..B",
	}
	epsilonParam = catalog.Param{
		Name: epsilonFlag, Value: "ε", Number: true, Default: "1/4",
		Usage: "the distance at which the chain has mixed; or a list such as 1/4,1e-3",
	}
)

// Params returns the flags by which a sweep of a chain names its instances.
func Params(kind catalog.Kind) []catalog.Param {
	var params []catalog.Param
	for _, p := range kind.Params() {
		switch {
		case p.Name == graphFlag:
			p = graphsParam
		case p.Number:
			p.Usage += "; or a list such as 1/2,1,3..5; or with --check an interval such as (0,inf)"
		case p.Name == paramFlag:
			p.Usage += ", or lists of them such as n=3..6,p=1/3,1/2"
		case listers[p.Name] != nil:
			p.Usage += "; a number may be a range A..B, and all:N is every one of size N"
		case p.Value == "LIST":
			p.Usage += "; a number may be a range A..B"
		}
		// A sweep has columns of its own, so a table's are only "cols".
		p.Aliases = slices.DeleteFunc(slices.Clone(p.Aliases), func(name string) bool { return name == "columns" })
		params = append(params, p)
		if p.Name == "cols" {
			params = append(params, marginsParam)
		}
	}
	return append(params, epsilonParam)
}

// A choice is one value of an axis.
type choice struct {
	text     string
	graph    *graphs.Graph     // if the text names one that is already read
	instance *catalog.Instance // if the text names one that is already built
	family   string            // the range that it comes from, if the axis has several
	err      error             // why it is no value, such as a line that is no graph
}

// endsInput reports whether the choice is a failure of the whole input, and not of one value.
func (c choice) endsInput() bool { return c.err != nil && c.text == "" }

// An axis is a flag, or a script's parameter, with all its values.
type axis struct {
	flag    string
	name    string             // of the quantity that has its value, if it is a number
	varies  bool               // it has several values, or may have
	sources []iter.Seq[choice] // one for each value or range that was given

	intervals bool // some value is an interval
}

// listers stream what all:N means to each flag. Margins are spelt ROWS/COLS.
var listers = map[string]func(n int) iter.Seq[string]{
	"degrees":   func(n int) iter.Seq[string] { return spelt(fixtures.DegreeSequences(n), ints.Commas) },
	"intervals": func(n int) iter.Seq[string] { return spelt(fixtures.IntervalFamilies(n), fixtures.IntervalsSpec) },
	marginsFlag: func(n int) iter.Seq[string] {
		return func(yield func(string) bool) {
			fixtures.Margins(n)(func(rows, cols []int) bool {
				return yield(ints.Commas(rows) + "/" + ints.Commas(cols))
			})
		}
	},
}

// spelt yields the spelling of each value.
func spelt[T any](values iter.Seq[T], spell func(T) string) iter.Seq[string] {
	return func(yield func(string) bool) {
		values(func(value T) bool { return yield(spell(value)) })
	}
}

// maxListed is the largest N of all:N. No such list would end long before it.
const maxListed = 100

// readAxes makes an axis of each flag. Graphs come first, since standard input can
// be read only once, and numbers last.
func (s *Sweep) readAxes(params []catalog.Param, flags map[string][]string) error {
	for _, p := range params {
		if err := s.readFlag(p, flags); err != nil {
			return fmt.Errorf("--%s: %w", p.Name, err)
		}
	}
	if flags[marginsFlag] != nil && len(flags["rows"])+len(flags["cols"]) > 0 {
		return errors.New("give --margins, or --rows and --cols, not both")
	}
	slices.SortStableFunc(s.axes, func(a, b *axis) int { return a.place() - b.place() })
	for _, a := range s.axes {
		if a.name == "" {
			continue
		}
		s.parameters = append(s.parameters, a.name)
		if a.varies {
			s.varying = append(s.varying, a.name)
		}
		if a.flag == paramFlag {
			s.locals = append(s.locals, a.name)
		}
	}
	return nil
}

// place orders the axes: graphs, then other instances, then numbers.
func (a *axis) place() int {
	switch {
	case a.flag == graphsFlag:
		return 0
	case a.name == "":
		return 1
	}
	return 2
}

// readFlag adds every value of one flag to its axis.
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
			s.axis(p.Name, "").addOne(value)
			err = s.inputs.Add(value)
		case len(values) > 1:
			err = s.axis(p.Name, "").addRange(value, value)
		default:
			err = s.axis(p.Name, "").addRange(value, "")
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
	if i >= 0 {
		return s.axes[i]
	}
	a := &axis{flag: flag, name: name}
	s.axes = append(s.axes, a)
	return a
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

// addOne appends a single value.
func (a *axis) addOne(text string) { a.add(slices.Values([]choice{{text: text}}), "", false) }

// addRange reads a value that may have ranges in it, or be all:N. The family, if any,
// labels the series of its instances.
func (a *axis) addRange(value, family string) error {
	texts, err := fixtures.Expand(value)
	if err != nil {
		return err
	}
	if a.flag == marginsFlag || listers[a.flag] != nil && strings.HasPrefix(value, "all:") {
		return a.addAll(texts, family)
	}
	a.add(func(yield func(choice) bool) {
		texts(func(text string) bool { return yield(choice{text: text}) })
	}, family, strings.Contains(value, ".."))
	return nil
}

// addAll adds every instance of each size, given as all:N.
func (a *axis) addAll(texts iter.Seq[string], family string) error {
	var sizes []int
	for text := range texts {
		digits, ok := strings.CutPrefix(text, "all:")
		n, err := strconv.Atoi(digits)
		if !ok || err != nil || n < 1 || n > maxListed {
			return fmt.Errorf("%q is not all:N with N from 1 to %d", text, maxListed)
		}
		sizes = append(sizes, n)
	}
	a.add(func(yield func(choice) bool) {
		for _, n := range sizes {
			for text := range listers[a.flag](n) {
				if !yield(choice{text: text}) {
					return
				}
			}
		}
	}, family, true)
	return nil
}

// addNumbers reads "1/2,1,3..5,exp(1/n),(5,inf)", and checks the first value of each item.
func (a *axis) addNumbers(list string) error {
	for _, item := range formula.SplitList(list) {
		item = strings.TrimSpace(item)
		if ratfunc.IsRange(item) && a.flag != epsilonFlag {
			if _, err := ratfunc.ParseRange(item); err != nil {
				return err
			}
			a.intervals = true
			a.addOne(item)
			continue
		}
		if err := a.addRange(item, ""); err != nil {
			return err
		}
		texts, _ := fixtures.Expand(item) // as addRange has done
		for first := range texts {
			if err := checkNumber(a.flag, first); err != nil {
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
	for _, item := range formula.SplitList(list) {
		if before, after, ok := strings.Cut(item, "="); ok {
			name = strings.TrimSpace(before)
			item = after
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

// checkNumber refuses a value of a flag that no instance could take.
func checkNumber(flag, text string) error {
	if flag == epsilonFlag {
		_, err := parseEpsilon(text)
		return err
	}
	return catalog.CheckNumber(text)
}

func parseEpsilon(text string) (*big.Rat, error) {
	r, err := quantity.ParseRat(text)
	if err == nil && (r.Sign() <= 0 || r.Num().Cmp(r.Denom()) >= 0) {
		return nil, fmt.Errorf("%s is not strictly between 0 and 1", text)
	}
	return r, err
}
