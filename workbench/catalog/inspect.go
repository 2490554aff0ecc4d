package catalog

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/chain/permutation"
	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/output"
)

// A Reading is what an instance flag was read as, with no chain made of it.
// Fields that do not apply are nil.
type Reading struct {
	Flag     string   // such as "graph"
	Format   string   // of the file, if it was one
	Readings []string // how the file was read, in a few words
	Notes    []string

	Graph        *graphs.Graph
	Digraph      *graphs.Digraph
	GraphList    *GraphList
	Table        *format.Table
	Frame        *format.Frame
	Restrictions *permutation.Restrictions // also of a table or a graph that can serve as such

	Lists     *Instance // made from lists of degrees, margins or weights
	NotBinary error     // why no 0/1 matrix has the margins
}

// A GraphList sums up a file of many graphs.
type GraphList struct{ Graphs, Connected, MostVertices, Edges int }

var (
	directedParam = Param{Name: "directed", Usage: "keep the graph's directions, as directed-switch does"}
	weightedParam = Param{Name: "weighted", Usage: "keep the graph's weights, as walk --undirected does"}
	dataParam     = Param{Name: "data", Value: "FILE", Usage: "a data frame, as permtest reads it"}
	valuesParam   = Param{Name: "values", Value: "A,B", Usage: "show the numbers in these columns of --data"}
)

// A subject is something to inspect: its flags, of which the first names it, and its reader.
type subject struct {
	params []Param
	read   func(*builder, *Reading) error
}

func subjects() []subject {
	return []subject{
		{slices.Concat(graphParams, []Param{directedParam, weightedParam}), inspectGraph},
		{tableParams, inspectTable},
		{matrixParams, inspectMatrix},
		{[]Param{intervalsParam}, func(b *builder, r *Reading) (err error) {
			r.Restrictions, err = b.restrictions()
			return err
		}},
		{[]Param{degreesParam}, inspectLists("switch")},
		{[]Param{outDegreesParam, inDegreesParam}, inspectLists("directed-switch")},
		{[]Param{rowsParam, colsParam}, inspectMargins},
		{[]Param{weightsParam, capacityParam}, inspectLists("knapsack")},
		{[]Param{dataParam, valuesParam, headerParam, decimalParam, sheetParam}, inspectData},
	}
}

// InspectParams returns the flags that [Inspect] takes.
func InspectParams() []Param {
	var lists [][]Param
	for _, s := range subjects() {
		lists = append(lists, s.params)
	}
	return distinct(lists...)
}

// Inspect reads one instance flag, just as a chain would.
func Inspect(ctx context.Context, flags map[string]string, inputs Inputs) (*Reading, error) {
	b := &builder{ctx: ctx, inputs: inputs, Instance: &Instance{Spec: Spec{"inspect", flags}}}
	var names []string
	for _, s := range subjects() {
		names = append(names, "--"+s.params[0].Name)
		if !b.has(s.params[0]) {
			continue
		}
		for _, p := range InspectParams() {
			if b.has(p) && !slices.ContainsFunc(s.params, func(q Param) bool { return q.Name == p.Name }) {
				return nil, fmt.Errorf("--%s does not go with --%s", p.Name, s.params[0].Name)
			}
		}
		r := &Reading{Flag: s.params[0].Name}
		if err := s.read(b, r); err != nil {
			return nil, err
		}
		r.Format = b.fileFormat
		r.Readings = b.Readings
		r.Notes = b.Notes
		return r, b.checkFileFlags()
	}
	return nil, fmt.Errorf("inspect needs one of %s", strings.Join(names, ", "))
}

func inspectGraph(b *builder, r *Reading) (err error) {
	switch {
	case b.has(directedParam) && b.has(weightedParam):
		return fmt.Errorf("give --%s or --%s, not both", directedParam.Name, weightedParam.Name)
	case b.has(directedParam):
		r.Digraph, err = b.digraph()
		return err
	}
	f, err := b.graphFile(format.GraphOptions{Weights: b.has(weightedParam)})
	name := b.Spec.Flags[graphParam.Name]
	if errors.Is(err, format.ErrGraphList) && name != "-" && !output.IsStream(name) {
		r.GraphList = new(GraphList)
		return b.read(name, func(text io.Reader, _ format.TableOptions) error { return r.GraphList.add(text, name) })
	}
	if err != nil {
		return err
	}
	r.Graph = f.Graph
	if restrictions, err := permutation.FromGraph(r.Graph); err == nil {
		r.Restrictions = restrictions
	}
	return nil
}

func inspectTable(b *builder, r *Reading) (err error) {
	if r.Table, err = b.table(); err == nil {
		r.Restrictions, _ = restrictionsOf(r.Table) // most tables are not restrictions
	}
	return err
}

func inspectMatrix(b *builder, r *Reading) error {
	file, err := b.chainFile()
	if err == nil {
		r.Table = file.Table()
	}
	return err
}

// inspectLists has a chain read the lists, and refuse those that no state has.
func inspectLists(chain string) func(*builder, *Reading) error {
	return func(b *builder, r *Reading) (err error) {
		r.Lists, err = Build(b.ctx, Spec{chain, b.Spec.Flags}, b.inputs)
		return err
	}
}

func inspectMargins(b *builder, r *Reading) error {
	_, r.NotBinary = Build(b.ctx, Spec{"bipartite-switch", b.Spec.Flags}, b.inputs)
	return inspectLists("contingency")(b, r)
}

func inspectData(b *builder, r *Reading) error {
	name, err := b.text(dataParam)
	if err != nil {
		return err
	}
	return b.read(name, func(file io.Reader, opts format.TableOptions) (err error) {
		var columns []string
		if b.has(valuesParam) {
			columns = strings.Split(b.Spec.Flags[valuesParam.Name], ",")
		}
		if r.Frame, err = format.ReadFrame(file, name, opts, columns...); err == nil {
			b.recordFile(r.Frame.Format, r.Frame.Reading, r.Frame.Notes)
		}
		return err
	})
}

// add counts the graphs of a file. A digraph is connected if it is so without its directions.
func (l *GraphList) add(text io.Reader, name string) error {
	in := bufio.NewReader(text)
	start, _ := in.Peek(len(">>digraph6<<")) // the next read meets any error again
	if bytes.HasPrefix(start, []byte("&")) || string(start) == ">>digraph6<<" {
		for g, err := range format.Digraphs(in, name) {
			if err != nil {
				return err
			}
			l.count(graphs.New(g.N, g.Arcs), len(g.Arcs))
		}
		return nil
	}
	for g, err := range format.Graphs(in, name) {
		if err != nil {
			return err
		}
		l.count(g, len(g.Edges))
	}
	return nil
}

func (l *GraphList) count(g *graphs.Graph, edges int) {
	l.Graphs++
	l.Connected += ints.Indicator(graphs.Connected(g))
	l.MostVertices = max(l.MostVertices, g.N)
	l.Edges += edges
}
