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
)

// direction is what a file says of its edges.
type direction int

const (
	unstated direction = iota
	directed
	undirected
)

func directionOf(isDirected bool) direction {
	if isDirected {
		return directed
	}
	return undirected
}

// builder collects the vertices and edges of any format. Its method finish makes the graph.
type builder struct {
	opts      GraphOptions
	direction direction // of the edges that are added next
	numbers   numbers
	reading   string // the layout in a few words, where the name of the format does not say it all
	notes     []string

	n      int
	labels []string         // nil for vertices that are just numbered from 0
	small  []int32          // 1 + the vertex whose label is this integer; a map is 5x slower
	named  map[string]int32 // the vertices with other labels
	sides  []int8           // 1 + the side that the file puts each vertex on; nil or short where it says none

	edges   []Edge
	weights []*big.Rat // by edge, if they are kept; nil or short where one has none
	oneWay  []bool     // by edge, if arcs are to be followed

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
	b.n++
	b.labels = append(b.labels, label)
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

// setSide puts a vertex on the side 0 or 1.
func (b *builder) setSide(v int32, side int8) {
	b.sides = append(b.sides, make([]int8, max(0, int(v)+1-len(b.sides)))...)
	b.sides[v] = 1 + side
}

// markSide reads the attribute by which networkx ("bipartite") or igraph ("type") gives a vertex's side.
func (b *builder) markSide(v int32, value string) {
	switch strings.ToLower(value) {
	case "0", "false":
		b.setSide(v, 0)
	case "1", "true":
		b.setSide(v, 1)
	}
}

// onSide is [builder.vertex] where each side has its own labels: 7 becomes r7 on side 0, and c7 on side 1.
func (b *builder) onSide(side int8, label string) int32 {
	v := b.vertex("rc"[side:side+1] + label)
	b.setSide(v, side)
	return v
}

// numberSides makes two sides that are each numbered from 1.
func (b *builder) numberSides(rows, columns int) {
	for side, size := range [2]int{rows, columns} {
		for i := range size {
			b.onSide(int8(side), strconv.Itoa(i+1))
		}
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
	b.sawArcs = b.sawArcs || b.direction == directed
	b.sawEdges = b.sawEdges || b.direction == undirected
	if weight != nil && b.opts.Weights {
		if weight.Sign() < 0 {
			return fmt.Errorf("the weight %s is negative", spell(weight))
		}
		b.weights = append(append(b.weights, make([]*big.Rat, len(b.edges)-len(b.weights))...), weight)
	}
	b.edges = append(b.edges, Edge{U: u, V: v})
	if b.opts.FollowArcs {
		b.oneWay = append(b.oneWay, b.direction == directed || b.direction == unstated && b.opts.Directed)
	} else if b.opts.Directed && b.direction == undirected && u != v {
		b.edges = append(b.edges, Edge{U: v, V: u})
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
	place := make([]int32, b.n)
	labels := make([]string, b.n)
	for i, k := range order {
		place[k.v], labels[i] = int32(i), b.labels[k.v]
	}
	for i, e := range b.edges {
		b.edges[i] = Edge{U: place[e.U], V: place[e.V]}
	}
	b.labels = labels
	if b.sides != nil {
		sides := make([]int8, b.n)
		for v, side := range b.sides {
			sides[place[v]] = side
		}
		b.sides = sides
	}
}

// lookalikes finds two labels that may be one, typed in two ways.
func (b *builder) lookalikes() (one, other string, ok bool) {
	if len(b.named) == 0 {
		return "", "", false
	}
	folded := map[string]string{} // only of the labels that folding changes
	for _, label := range b.labels {
		plain := norm.NFKC.String(label)
		if len(plain) > 2 {
			plain = strings.ToLower(strings.TrimSuffix(plain, "."))
		}
		if inside, quoted := strings.CutPrefix(plain, "'"); quoted {
			plain = strings.TrimSuffix(inside, "'")
		}
		if plain == label {
			continue
		}
		other, seen := folded[plain]
		if v := b.find(plain); v >= 0 && b.labels[v] != label {
			other, seen = plain, true
		}
		if seen {
			return other, label, true
		}
		folded[plain] = label
	}
	return "", "", false
}
