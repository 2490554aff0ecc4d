package format

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/phrase"
)

// direction is what a file says of its edges.
type direction int

const (
	unstated direction = iota
	directed
	undirected
)

// builder collects the vertices and edges of any format, and makes the graph.
type builder struct {
	opts      GraphOptions
	direction direction // of the edges that are added next
	numbers   numbers
	notes     []string

	n      int
	labels []string         // nil for vertices that are just numbered from 0
	small  []int32          // 1 + the vertex whose label is this integer; a map is 5x slower
	named  map[string]int32 // the vertices with other labels

	edges   []graphs.Edge
	weights []*big.Rat // by edge, if they are kept; nil or short where one has none

	sawWeights, sawArcs, sawEdges bool
}

func (b *builder) notef(format string, args ...any) {
	b.notes = append(b.notes, fmt.Sprintf(format, args...))
}

// smallLabel returns the integer that a label spells in the usual way.
func smallLabel(label string) (int, bool) {
	n, ok := natural(label)
	return int(n), ok && n <= MaxVertices && (label[0] != '0' || len(label) == 1)
}

// find returns the vertex with a label, or -1.
func (b *builder) find(label string) int32 {
	if n, ok := smallLabel(label); ok {
		if n < len(b.small) {
			return b.small[n] - 1
		}
	} else if v, ok := b.named[label]; ok {
		return v
	} else if v, ok := b.named[norm.NFC.String(label)]; ok { // é is one label, however it is encoded
		return v
	}
	return -1
}

// vertex returns the vertex with a label, which is new if need be.
func (b *builder) vertex(label string) int32 {
	if v := b.find(label); v >= 0 {
		return v
	}
	v := int32(b.n)
	label = strings.Clone(label) // labels that lie together are faster to compare
	b.n, b.labels = b.n+1, append(b.labels, label)
	if n, ok := smallLabel(label); ok {
		if n >= len(b.small) {
			b.small = append(b.small, make([]int32, n+1-len(b.small))...)
		}
		b.small[n] = v + 1
		return v
	}
	if b.named == nil {
		b.named = map[string]int32{}
	}
	b.named[norm.NFC.String(label)] = v
	return v
}

// countFromOne makes n vertices that are labelled 1..n.
func (b *builder) countFromOne(n int) {
	b.n, b.labels = n, make([]string, n)
	for v := range n {
		b.labels[v] = strconv.Itoa(v + 1)
	}
}

// rename labels the vertices by their names, if each has one of its own.
func (b *builder) rename(names map[int32]string) {
	labels := make([]string, b.n)
	for v, name := range names {
		labels[v] = name
	}
	if !slices.Contains(labels, "") && repeated(labels) < 0 {
		b.labels = labels
	}
}

// add adds an edge, with the text of its weight or "".
func (b *builder) add(u, v int32, weight string) error {
	if weight == "" || !b.opts.Weights {
		b.sawWeights = b.sawWeights || weight != "" && weight != "1" && weight != "1.0"
		return b.addWeighted(u, v, nil)
	}
	value, err := b.numbers.parse(weight)
	if err != nil {
		return fmt.Errorf("the weight %w", err)
	}
	return b.addWeighted(u, v, value)
}

func (b *builder) addWeighted(u, v int32, weight *big.Rat) error {
	if len(b.edges) >= MaxEdges {
		return errTooManyEdges
	}
	if b.n > MaxVertices {
		return errTooManyVertices
	}
	b.sawWeights = b.sawWeights || weight != nil && !isOne(weight)
	b.sawArcs, b.sawEdges = b.sawArcs || b.direction == directed, b.sawEdges || b.direction == undirected
	if weight != nil && b.opts.Weights {
		if weight.Sign() < 0 {
			return fmt.Errorf("the weight %s is negative", spell(weight))
		}
		b.weights = append(append(b.weights, make([]*big.Rat, len(b.edges)-len(b.weights))...), weight)
	}
	b.edges = append(b.edges, graphs.Edge{U: u, V: v})
	if b.opts.Directed && b.direction == undirected && u != v {
		b.edges = append(b.edges, graphs.Edge{U: v, V: u})
	}
	return nil
}

var errTooManyVertices = errors.New("there are more vertices than the limit of 10,000,000")

// sortVertices puts the vertices in numeric order if all labels are integers.
func (b *builder) sortVertices() {
	type keyed struct {
		value int64
		v     int32
	}
	order := make([]keyed, len(b.labels))
	for v, label := range b.labels {
		digits := strings.TrimPrefix(label, "-")
		if digits == "" || strings.Trim(digits, "0123456789") != "" {
			return
		}
		value, _ := strconv.ParseInt(label, 10, 64) // clamped when it is too long
		order[v] = keyed{value, int32(v)}
	}
	slices.SortFunc(order, func(x, y keyed) int {
		if x.value != y.value {
			return cmp.Compare(x.value, y.value)
		}
		s, t := b.labels[x.v], b.labels[y.v]
		return cmp.Compare(x.value|1, 0) * cmp.Or(len(s)-len(t), strings.Compare(s, t))
	})
	if b.labels == nil {
		return
	}
	place, labels := make([]int32, b.n), make([]string, b.n)
	for i, k := range order {
		place[k.v], labels[i] = int32(i), b.labels[k.v]
	}
	for i, e := range b.edges {
		b.edges[i] = graphs.Edge{U: place[e.U], V: place[e.V]}
	}
	b.labels = labels
}

// finish makes the graph, and one note of all that it leaves out.
func (b *builder) finish(format string) (*GraphFile, error) {
	if b.n == 0 {
		return nil, errors.New("the graph has no vertices")
	}
	if b.n > MaxVertices {
		return nil, errTooManyVertices
	}
	if err := ownNames(b.labels); err != nil {
		return nil, err
	}
	b.sortVertices()
	weighted := b.opts.Weights && b.sawWeights && !b.opts.Directed
	var dropped []string
	drop := func(n int, thing string) {
		if n > 0 {
			dropped = append(dropped, phrase.Count(n, thing))
		}
	}
	if b.sawWeights && !weighted {
		dropped = append(dropped, "the weights")
	}
	if b.sawArcs && !b.opts.Directed {
		dropped = append(dropped, "the directions")
	}
	loops, zeros := 0, 0
	edges := make([]graphs.Edge, 0, len(b.edges))
	for i, e := range b.edges {
		switch {
		case e.U == e.V:
			loops++
		case weighted && i < len(b.weights) && b.weights[i] != nil && b.weights[i].Sign() == 0:
			zeros++
		default:
			edges = append(edges, e)
		}
	}
	f, listed := &GraphFile{Format: format}, len(edges)
	if b.opts.Directed {
		f.Digraph = graphs.NewDigraph(b.n, edges)
		f.Digraph.Labels, edges = b.labels, f.Digraph.Arcs
	} else {
		f.Graph = graphs.New(b.n, edges)
		f.Graph.Labels, edges = b.labels, f.Graph.Edges
	}
	drop(loops, "loop")
	drop(zeros, "weightless edge")
	drop(listed-len(edges), "repeated edge")
	if len(dropped) > 0 {
		b.notef("dropped %s", strings.Join(dropped, ", "))
	}
	if b.opts.Directed && b.sawEdges {
		b.notef("each undirected edge became two arcs")
	}
	if weighted {
		b.weigh(f.Graph)
	}
	f.Notes = b.notes
	return f, nil
}

// weigh gives the graph its weights. If all repeats agree, the file lists edges
// from both ends and each counts once; otherwise they are parallel, and add up.
func (b *builder) weigh(g *graphs.Graph) {
	one, missing, agree := big.NewRat(1, 1), 0, true
	g.Weights = make([]*big.Rat, len(g.Edges))
	type repeat struct {
		edge   int
		weight *big.Rat
	}
	var repeats []repeat
	for i, e := range b.edges {
		weight := one
		if i < len(b.weights) && b.weights[i] != nil {
			weight = b.weights[i]
		} else {
			missing++
		}
		if e.U == e.V || weight.Sign() == 0 {
			continue
		}
		if k := g.EdgeNumber(int(e.U), int(e.V)); g.Weights[k] == nil {
			g.Weights[k] = weight
		} else {
			repeats = append(repeats, repeat{k, weight})
			agree = agree && (weight == g.Weights[k] || weight.Cmp(g.Weights[k]) == 0)
		}
	}
	if !agree {
		for _, r := range repeats {
			g.Weights[r.edge] = new(big.Rat).Add(g.Weights[r.edge], r.weight)
		}
		b.notef("the weights of repeated edges differ, and were added up")
	}
	if missing > 0 {
		b.notef("%s with no weight got the weight 1", phrase.Count(missing, "edge"))
	}
}
