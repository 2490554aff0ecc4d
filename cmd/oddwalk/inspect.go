package main

import (
	"fmt"
	"math"
	"math/big"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

func inspectCommand() command {
	var options []flag
	for _, p := range catalog.InspectParams() {
		options = append(options, option[string]{p, anyText})
	}
	return command{
		name:    "inspect",
		summary: "how an instance was read, and which hypotheses it meets",
		description: "Reads one instance flag as a chain would, and shows its size, its names and its properties.\n" +
			"Convex, biconvex, monotone and left-aligned are tested in the order given.",
		example: "oddwalk inspect --graph grid:2x3",
		options: append(options, jsonOption, outputOption),
		run:     inspect,
	}
}

func inspect(c *call) error {
	flags := map[string]string{}
	for _, p := range catalog.InspectParams() {
		if values := c.values(p); len(values) > 0 {
			flags[p.Name] = values[0]
		}
	}
	r, err := catalog.Inspect(c.ctx, flags, catalog.Inputs{Stdin: os.Stdin})
	if err != nil {
		return err
	}
	s := &sheet{notes: r.Notes}
	s.readings(r.Readings)
	if r.Format != "" {
		s.fact("format", r.Format)
	}
	switch {
	case r.Graph != nil:
		s.graphFacts(r.Graph)
	case r.GraphList != nil:
		s.fact("graphs", r.GraphList.Graphs)
		s.fact("connected_graphs", r.GraphList.Connected)
		s.fact("vertices", r.GraphList.MostVertices, "the most in one graph")
		s.fact("edges", r.GraphList.Edges, "in all")
		s.note("the file holds many graphs, so it is one for `oddwalk sweep CHAIN --graphs FILE`")
	case r.Digraph != nil:
		s.fact("vertices", r.Digraph.N)
		s.fact("edges", len(r.Digraph.Arcs))
		s.fact("directed", true)
		s.nameList("labels", spelt(r.Digraph.N, r.Digraph.Labels.At))
	case r.Table != nil:
		s.tableFacts(r.Table, r.Flag == "matrix")
	case r.Frame != nil:
		s.frameFacts(r.Frame)
	case r.Lists != nil:
		s.listFacts(r)
	case r.Restrictions != nil:
		s.fact("rows", r.Restrictions.Len())
		s.fact("allowed_pairs", r.Restrictions.Ones())
	}
	if r.Restrictions != nil {
		for _, shape := range catalog.Shapes() {
			s.fact(shape.Name, shape.Holds(r.Restrictions))
		}
	}
	return c.print(s)
}

// fact adds a plain value to both forms.
func (s *sheet) fact(name string, value any, remarks ...string) {
	s.key(name, value)
	text := fmt.Sprint(value)
	if truth, ok := value.(bool); ok {
		text = map[bool]string{true: "yes", false: "no"}[truth]
	}
	s.line(strings.ReplaceAll(name, "_", " "), strings.Join(append([]string{text}, remarks...), ": "))
}

// nameList adds a whole list to the JSON, and its start to the text.
func (s *sheet) nameList(name string, list []string) {
	if s.key(name, list); list != nil {
		s.line(strings.ReplaceAll(name, "_", " "), excerpt(list, true))
	}
}

// numberList is nameList for numbers.
func (s *sheet) numberList(name string, list []*big.Rat) {
	numbers := make([]any, len(list))
	for i, r := range list {
		numbers[i] = plainNumber(r)
	}
	s.key(name, numbers)
	words := spelt(len(list), func(i int) string { return list[i].RatString() })
	s.line(strings.ReplaceAll(name, "_", " "), excerpt(words, false))
}

// plainNumber is a number in JSON if it is whole, and otherwise a fraction in a string.
func plainNumber(r *big.Rat) any {
	if r.IsInt() {
		return r.Num()
	}
	return r.RatString()
}

// excerpt joins the first of a list, quoting any name that is not one plain word.
func excerpt(list []string, names bool) string {
	const width = 80
	var words []string
	for i, word := range list {
		quoted := strconv.Quote(word)
		if names && (word == "" || strings.Contains(word, " ") || quoted[1:len(quoted)-1] != word) {
			word = quoted
		}
		if i > 0 && len(strings.Join(words, " "))+len(word) > width {
			return fmt.Sprintf("%s … (%d in all)", strings.Join(words, " "), len(list))
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func spelt(n int, spell func(int) string) []string {
	list := make([]string, n)
	for i := range list {
		list[i] = spell(i)
	}
	return list
}

func (s *sheet) graphFacts(g *graphs.Graph) {
	s.fact("vertices", g.N)
	s.fact("edges", len(g.Edges))
	s.nameList("labels", spelt(g.N, g.Labels.At))
	if len(g.Edges) > 0 { // enough to see what a string of graph6 stands for
		const most = 28
		ends := func(i int) string {
			u, v := g.Labels.At(int(g.Edges[i].U)), g.Labels.At(int(g.Edges[i].V))
			return excerpt([]string{u}, true) + "-" + excerpt([]string{v}, true)
		}
		list := strings.Join(spelt(min(most, len(g.Edges)), ends), " ")
		if len(g.Edges) > most {
			list += " …"
		}
		s.line("edge list", list)
	}
	if g.Weights != nil {
		s.numberList("weights", g.Weights)
	}
	least, isolated := g.N, 0
	for v := range g.N {
		if least = min(least, g.Degree(v)); g.Degree(v) == 0 {
			isolated++
		}
	}
	s.fact("min_degree", least)
	s.fact("max_degree", g.MaxDegree())
	s.fact("isolated_vertices", isolated)
	_, components := graphs.Components(g)
	s.fact("components", components)
	s.fact("connected", components == 1)
	_, bipartite := graphs.Bipartition(g)
	s.fact("bipartite", bipartite)
	if claw, found := graphs.Claw(g); found {
		labels := spelt(len(claw), func(i int) string { return g.Labels.At(claw[i]) })
		centre, leaves := excerpt(labels[:1], true), excerpt(labels[1:], true)
		s.fact("claw_free", false, fmt.Sprintf("a claw has the centre %s and the leaves %s", centre, leaves))
		s.key("claw", labels)
	} else {
		s.fact("claw_free", true)
		s.key("claw", nil)
	}
}

func (s *sheet) tableFacts(t *format.Table, transitions bool) {
	s.fact("rows", len(t.Rows))
	s.fact("columns", t.Cols)
	s.nameList("row_names", t.RowNames)
	s.nameList("column_names", t.ColNames)
	facts := t.Summary()
	s.fact("nonzeros", facts.Nonzeros)
	if transitions {
		notOne := func(r *big.Rat) bool { return r.RatString() != "1" }
		s.fact("doubly_stochastic", !slices.ContainsFunc(facts.ColSums, notOne))
		return
	}
	s.numberList("row_sums", facts.RowSums)
	s.numberList("column_sums", facts.ColSums)
	s.fact("total", plainNumber(facts.Total))
	s.fact("counts", facts.Counts)
	s.fact("binary", facts.Binary)
}

func (s *sheet) frameFacts(f *format.Frame) {
	s.fact("rows", len(f.Lines))
	s.fact("columns", len(f.Names))
	s.nameList("column_names", f.Names)
	values := map[string][]string{}
	for _, column := range f.Columns {
		values[column.Name] = spelt(len(f.Lines), func(i int) string {
			if column.Values[i] == nil {
				return fmt.Sprint(math.Inf(int(column.Inf[i])))
			}
			return column.Values[i].RatString()
		})
		s.line(excerpt([]string{column.Name}, true), excerpt(values[column.Name], false))
	}
	s.key("values", values)
}

func (s *sheet) listFacts(r *catalog.Reading) {
	numbers := func(name string, list []int) (sum int) {
		s.key(name, list)
		words := spelt(len(list), func(i int) string { return strconv.Itoa(list[i]) })
		s.line(strings.ReplaceAll(name, "_", " "), excerpt(words, false))
		return ints.Sum(list)
	}
	switch in := r.Lists; r.Flag {
	case "degrees":
		s.fact("vertices", len(in.Degrees))
		s.fact("edges", numbers("degrees", in.Degrees)/2)
		s.fact("graphical", true)
	case "out-degrees":
		s.fact("vertices", len(in.Rows))
		numbers("out_degrees", in.Rows)
		s.fact("edges", numbers("in_degrees", in.Cols))
		s.fact("graphical", true)
	case "rows":
		s.fact("rows", len(in.Rows))
		s.fact("columns", len(in.Cols))
		numbers("row_sums", in.Rows)
		s.fact("total", numbers("column_sums", in.Cols))
		if r.NotBinary != nil {
			s.fact("binary_exists", false, r.NotBinary.Error())
		} else {
			s.fact("binary_exists", true)
		}
	default:
		s.fact("items", len(in.Weights))
		s.numberList("weights", in.Weights)
		s.fact("capacity", plainNumber(in.Numbers["capacity"]))
	}
}
