package main

import (
	"cmp"
	"encoding/json"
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
	"github.com/oddwalk/oddwalk/workbench"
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
	s := newInspection(r)
	if r.Format != "" {
		fact(s, "format", r.Format)
	}
	switch {
	case r.Graph != nil:
		s.graphFacts(r.Graph)
	case r.GraphList != nil:
		fact(s, "graphs", r.GraphList.Graphs)
		fact(s, "connected_graphs", r.GraphList.Connected)
		fact(s, "vertices", r.GraphList.MostVertices, "the most in one graph")
		fact(s, "edges", r.GraphList.Edges, "in all")
		s.Notes.Add("the file holds many graphs, so it is one for `oddwalk sweep CHAIN --graphs FILE`")
	case r.Digraph != nil:
		fact(s, "vertices", r.Digraph.N)
		fact(s, "edges", len(r.Digraph.Arcs))
		fact(s, "directed", true)
		s.nameList("labels", spelt(r.Digraph.N, r.Digraph.Labels.At))
	case r.Table != nil:
		s.tableFacts(r.Table, r.Flag == "matrix")
	case r.Frame != nil:
		s.frameFacts(r.Frame)
	case r.Lists != nil:
		s.listFacts(r)
	case r.Restrictions != nil:
		fact(s, "rows", r.Restrictions.Len())
		fact(s, "allowed_pairs", r.Restrictions.Ones())
	}
	if r.Restrictions != nil {
		for _, shape := range catalog.Shapes() {
			fact(s, shape.Name, shape.Holds(r.Restrictions))
		}
	}
	return c.print(s.sheet)
}

// An inspection is the report of `oddwalk inspect`, with its text. It is a list of named facts,
// since each kind of input has its own.
type inspection struct {
	workbench.Header
	*sheet
	members []byte // the facts in JSON, each with a comma after it
}

func newInspection(r *catalog.Reading) *inspection {
	s := &inspection{Header: workbench.NewHeader(nil)}
	s.ReadAs = r.Readings
	s.Notes.Add(r.Notes...)
	s.sheet = sheetOf(s)
	return s
}

// MarshalJSON writes the facts in the order in which they were added, and then the header.
func (s *inspection) MarshalJSON() ([]byte, error) {
	header, err := json.Marshal(s.Header)
	if err != nil {
		return nil, err
	}
	return slices.Concat([]byte("{"), s.members, header[1:]), nil
}

// record adds a value to the JSON alone.
func record[T bool | int | string | []int | []string | plainNumber | []plainNumber | map[string][]string](
	s *inspection, name string, value T,
) {
	text, _ := json.Marshal(value) // none of these types can fail
	s.members = fmt.Appendf(s.members, "%q:%s,", name, text)
}

// fact adds a plain value to both forms.
func fact[T bool | int | string | plainNumber](s *inspection, name string, value T, remarks ...string) {
	record(s, name, value)
	text := fmt.Sprint(value)
	text = cmp.Or(map[string]string{"true": "yes", "false": "no"}[text], text)
	s.line(strings.ReplaceAll(name, "_", " "), strings.Join(append([]string{text}, remarks...), ": "))
}

// nameList adds a whole list to the JSON, and its start to the text.
func (s *inspection) nameList(name string, list []string) {
	record(s, name, list)
	if list != nil {
		s.line(strings.ReplaceAll(name, "_", " "), excerpt(list, true))
	}
}

// numberList is nameList for numbers.
func (s *inspection) numberList(name string, list []*big.Rat) {
	numbers := make([]plainNumber, len(list))
	for i, r := range list {
		numbers[i] = plainNumber{r}
	}
	record(s, name, numbers)
	words := spelt(len(list), func(i int) string { return list[i].RatString() })
	s.line(strings.ReplaceAll(name, "_", " "), excerpt(words, false))
}

// plainNumber is a number in JSON if it is whole, and otherwise a fraction in a string.
type plainNumber struct{ *big.Rat }

func (n plainNumber) String() string { return n.RatString() }

func (n plainNumber) MarshalJSON() ([]byte, error) {
	if n.IsInt() {
		return json.Marshal(n.Num())
	}
	return json.Marshal(n.RatString())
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

func (s *inspection) graphFacts(g *graphs.Graph) {
	fact(s, "vertices", g.N)
	fact(s, "edges", len(g.Edges))
	s.nameList("labels", spelt(g.N, g.Labels.At))
	if len(g.Edges) > 0 { // enough to see what a string of graph6 stands for
		const most = 28
		ends := func(i int) string {
			u := g.Labels.At(int(g.Edges[i].U))
			v := g.Labels.At(int(g.Edges[i].V))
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
		least = min(least, g.Degree(v))
		if g.Degree(v) == 0 {
			isolated++
		}
	}
	fact(s, "min_degree", least)
	fact(s, "max_degree", g.MaxDegree())
	fact(s, "isolated_vertices", isolated)
	_, components := graphs.Components(g)
	fact(s, "components", components)
	fact(s, "connected", components == 1)
	_, bipartite := graphs.Bipartition(g)
	fact(s, "bipartite", bipartite)
	if claw, found := graphs.Claw(g); found {
		labels := spelt(len(claw), func(i int) string { return g.Labels.At(claw[i]) })
		centre := excerpt(labels[:1], true)
		leaves := excerpt(labels[1:], true)
		fact(s, "claw_free", false, fmt.Sprintf("a claw has the centre %s and the leaves %s", centre, leaves))
		record(s, "claw", labels)
	} else {
		fact(s, "claw_free", true)
		record(s, "claw", []string(nil))
	}
}

func (s *inspection) tableFacts(t *format.Table, transitions bool) {
	fact(s, "rows", len(t.Rows))
	fact(s, "columns", t.Cols)
	s.nameList("row_names", t.RowNames)
	s.nameList("column_names", t.ColNames)
	facts := t.Summary()
	fact(s, "nonzeros", facts.Nonzeros)
	if transitions {
		notOne := func(r *big.Rat) bool { return r.RatString() != "1" }
		fact(s, "doubly_stochastic", !slices.ContainsFunc(facts.ColSums, notOne))
		return
	}
	s.numberList("row_sums", facts.RowSums)
	s.numberList("column_sums", facts.ColSums)
	fact(s, "total", plainNumber{facts.Total})
	fact(s, "counts", facts.Counts)
	fact(s, "binary", facts.Binary)
}

func (s *inspection) frameFacts(f *format.Frame) {
	fact(s, "rows", len(f.Lines))
	fact(s, "columns", len(f.Names))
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
	record(s, "values", values)
}

func (s *inspection) listFacts(r *catalog.Reading) {
	numbers := func(name string, list []int) (sum int) {
		record(s, name, list)
		words := spelt(len(list), func(i int) string { return strconv.Itoa(list[i]) })
		s.line(strings.ReplaceAll(name, "_", " "), excerpt(words, false))
		return ints.Sum(list)
	}
	switch in := r.Lists; r.Flag {
	case "degrees":
		fact(s, "vertices", len(in.Degrees))
		fact(s, "edges", numbers("degrees", in.Degrees)/2)
		fact(s, "graphical", true)
	case "out-degrees":
		fact(s, "vertices", len(in.Rows))
		numbers("out_degrees", in.Rows)
		fact(s, "edges", numbers("in_degrees", in.Cols))
		fact(s, "graphical", true)
	case "rows":
		fact(s, "rows", len(in.Rows))
		fact(s, "columns", len(in.Cols))
		numbers("row_sums", in.Rows)
		fact(s, "total", numbers("column_sums", in.Cols))
		if r.NotBinary != nil {
			fact(s, "binary_exists", false, r.NotBinary.Error())
		} else {
			fact(s, "binary_exists", true)
		}
	default:
		fact(s, "items", len(in.Weights))
		s.numberList("weights", in.Weights)
		fact(s, "capacity", plainNumber{in.Numbers["capacity"]})
	}
}
