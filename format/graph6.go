package format

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"math/bits"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/phrase"
)

// McKay's formats pack six bits in each character, from '?' to '~'.
const sixBias = '?'

// ParseGraph6 reads one graph in graph6 or sparse6, with or without its header.
// Loops, repeated edges and the directions of digraph6 are dropped.
func ParseGraph6(text string) (*Graph, error) {
	n, edges, _, err := decodeSix(text)
	if err != nil {
		return nil, err
	}
	return graphs.New(n, edges), nil
}

// BadLine is the error of one line of a stream, after which the stream goes on.
type BadLine struct {
	File string
	Line int
	Err  error
}

func (e *BadLine) Error() string { return inFile(e.File, errorAt(e.Line, "%w", e.Err)).Error() }
func (e *BadLine) Unwrap() error { return e.Err }

// ErrDigraph is the cause of the [*BadLine] that [Graphs] yields for a line of digraph6, which is one for [Digraphs].
var ErrDigraph = errors.New("a list of graphs is in graph6 or sparse6, and this is digraph6")

// Graphs streams a graph6 or sparse6 file, one graph a line, in flat memory.
// A line that is no graph yields a [*BadLine]; any other error ends the stream.
func Graphs(r io.Reader, name string) iter.Seq2[*Graph, error] {
	return streamSix(r, name, func(text string) (*Graph, error) {
		g, err := ParseGraph6(text)
		if err == nil && text[0] == '&' {
			return nil, ErrDigraph
		}
		return g, err
	})
}

// Digraphs is [Graphs] for digraph6. A line of graph6 or sparse6 has each edge both ways.
// A line with a loop yields a [*BadLine], since a [Digraph] has none.
func Digraphs(r io.Reader, name string) iter.Seq2[*Digraph, error] {
	return streamSix(r, name, func(text string) (*Digraph, error) {
		n, arcs, kind, err := decodeSix(text)
		if err != nil {
			return nil, err
		}
		for _, e := range arcs {
			if e.U == e.V {
				return nil, fmt.Errorf("vertex %d has a loop, which a digraph in a list may not have", e.U)
			}
			if kind != "digraph6" {
				arcs = append(arcs, Edge{U: e.V, V: e.U})
			}
		}
		return graphs.NewDigraph(n, arcs), nil
	})
}

// streamSix parses each line that is neither blank nor a comment.
func streamSix[G any](r io.Reader, name string, parse func(string) (*G, error)) iter.Seq2[*G, error] {
	return func(yield func(*G, error) bool) {
		in := bufio.NewReaderSize(r, 1<<16)
		for line, more := 0, true; more; {
			chunk, err := in.ReadString('\n')
			more = err == nil
			if !more && !errors.Is(err, io.EOF) {
				yield(nil, inFile(name, err))
				return
			}
			for text := range strings.SplitSeq(strings.TrimRight(chunk, "\r\n"), "\r") {
				line++
				text = trimSix(text)
				if text == "" || isComment(text) {
					continue
				}
				g, err := parse(text)
				if err != nil {
					err = &BadLine{name, line, err}
				}
				if !yield(g, err) {
					return
				}
			}
		}
	}
}

// trimSix strips blanks and the optional header.
func trimSix(text string) string {
	text = strings.TrimSpace(text)
	for _, header := range []string{">>graph6<<", ">>sparse6<<", ">>digraph6<<"} {
		text = strings.TrimPrefix(text, header)
	}
	return text
}

func notSix(c rune) bool { return c < sixBias || c > '~' }

// decodeSix returns the edges as they are stored, and which format stored them.
func decodeSix(text string) (n int, edges []Edge, kind string, err error) {
	text, kind = trimSix(text), "graph6"
	if rest, ok := strings.CutPrefix(text, ":"); ok {
		text, kind = rest, "sparse6"
	} else if rest, ok := strings.CutPrefix(text, "&"); ok {
		text, kind = rest, "digraph6"
	} else if strings.HasPrefix(text, ";") {
		return 0, nil, "", errors.New("incremental sparse6 is not read; convert it with nauty's copyg")
	}
	if i := strings.IndexFunc(text, notSix); i >= 0 {
		return 0, nil, "", fmt.Errorf("%s has no character %.1q", kind, text[i:])
	}
	size, body, ok := decodeOrder(text)
	if !ok {
		return 0, nil, "", fmt.Errorf("the %s text ends before its number of vertices", kind)
	}
	if err := checkVertices(size); err != nil {
		return 0, nil, "", err
	}
	n = int(size)
	if kind == "sparse6" {
		edges, err = decodeSparse(n, body)
		return n, edges, kind, err
	}
	cells := size * (size - 1) / 2
	if kind == "digraph6" {
		cells = size * size
	}
	if need := (cells + 5) / 6; int64(len(body)) != need {
		return 0, nil, "", fmt.Errorf("%s on %s needs %s after the size, but there are %d", kind, phrase.Count(n, "vertex"), phrase.Count(int(need), "character"), len(body))
	}
	count := 0
	for i := range len(body) {
		count += bits.OnesCount8(body[i] - sixBias)
	}
	if count > MaxEdges {
		return 0, nil, "", errTooManyEdges
	}
	edges = make([]Edge, 0, count)
	for v, at := 0, 0; v < n; v++ {
		width := v
		if kind == "digraph6" {
			width = n
		}
		for u := range width {
			if bitAt(body, at) == 1 {
				edges = append(edges, Edge{U: int32(v), V: int32(u)})
			}
			at++
		}
	}
	return n, edges, kind, nil
}

var errTooManyEdges = errors.New("there are more edges or entries than the limit of 50,000,000")

func checkVertices(n int64) error {
	if n > MaxVertices {
		return fmt.Errorf("the header claims %d vertices or rows, and the limit is %d", n, MaxVertices)
	}
	return nil
}

func bitAt(body string, at int) int { return int(body[at/6]-sixBias) >> (5 - at%6) & 1 }

// decodeOrder reads the number of vertices, which takes 1, 4 or 8 characters.
func decodeOrder(text string) (n int64, rest string, ok bool) {
	from, to := 0, 1
	if strings.HasPrefix(text, "~~") {
		from, to = 2, 8
	} else if strings.HasPrefix(text, "~") {
		from, to = 1, 4
	}
	if len(text) < to {
		return 0, "", false
	}
	for i := from; i < to; i++ {
		n = n<<6 | int64(text[i]-sixBias)
	}
	return n, text[to:], true
}

// decodeSparse reads pairs (b, x): b advances the current vertex v, and x then
// either moves v further or is a neighbour of v.
func decodeSparse(n int, body string) ([]Edge, error) {
	var edges []Edge
	width := bits.Len(uint(max(n-1, 0)))
	at := 0
	for v := 0; at+1+width <= 6*len(body); at += 1 + width {
		v += bitAt(body, at)
		x := 0
		for i := range width {
			x = x<<1 | bitAt(body, at+1+i)
		}
		if max(x, v) >= n {
			break
		}
		if x > v {
			v = x
		} else if edges = append(edges, Edge{U: int32(x), V: int32(v)}); len(edges) > MaxEdges {
			return nil, errTooManyEdges
		}
	}
	// What is left must be padding: ones after its first bit. Some writers add whole characters of it.
	padding := true
	for at++; padding && at < 6*len(body); at++ {
		padding = bitAt(body, at) == 1
	}
	if !padding {
		return nil, errors.New("the sparse6 text is cut short or damaged")
	}
	return edges, nil
}

func appendOrder(text []byte, n int) []byte {
	digits := 1
	if n > 258047 {
		text, digits = append(text, '~', '~'), 6
	} else if n > 62 {
		text, digits = append(text, '~'), 3
	}
	for i := digits - 1; i >= 0; i-- {
		text = append(text, sixBias+byte(int64(n)>>(6*i)&63))
	}
	return text
}

// Graph6 returns g in graph6, which takes N²/12 bytes.
func Graph6(g *Graph) string {
	body := bytes.Repeat([]byte{sixBias}, (g.N*(g.N-1)/2+5)/6)
	for _, e := range g.Edges {
		at := int(e.V)*int(e.V-1)/2 + int(e.U)
		body[at/6] += 32 >> (at % 6)
	}
	return string(appendOrder(nil, g.N)) + string(body)
}

// Digraph6 returns g in digraph6, with its leading "&". It takes N²/6 bytes.
func Digraph6(g *Digraph) string {
	body := bytes.Repeat([]byte{sixBias}, (g.N*g.N+5)/6)
	for _, arc := range g.Arcs {
		at := int(arc.U)*g.N + int(arc.V)
		body[at/6] += 32 >> (at % 6)
	}
	return string(appendOrder([]byte{'&'}, g.N)) + string(body)
}

// Sparse6 returns g in sparse6, whose length follows the number of edges.
func Sparse6(g *Graph) string {
	text := appendOrder([]byte{':'}, g.N)
	width := bits.Len(uint(max(g.N-1, 0)))
	free := 0
	put := func(value, width int) {
		for i := width - 1; i >= 0; i-- {
			if free == 0 {
				text, free = append(text, sixBias), 6
			}
			free--
			text[len(text)-1] += byte(value >> i & 1 << free)
		}
	}
	current := 0
	for v := range g.N {
		below, _ := slices.BinarySearch(g.Neighbours(v), int32(v))
		for _, u := range g.Neighbours(v)[:below] {
			if v > current+1 {
				put(1<<width|v, 1+width)
				current = v
			}
			put((v-current)<<width|int(u), 1+width)
			current = v
		}
	}
	if g.N == 1<<width && current == g.N-2 && free > width {
		put(0, 1) // padding of ones alone would read as a loop at the last vertex
	}
	put(63, free)
	return string(text)
}
