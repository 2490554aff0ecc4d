package sketch

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// layout places the vertices of a graph, with edges about 1 long. In a dense graph,
// whose shape says little, the marked vertices are set apart. The marks may be nil.
func layout(g *graphs.Graph, marked []bool) []Point {
	if places := asLattice(g); places != nil {
		return places
	}
	if is(g, fixtures.Petersen()) {
		return pentagram(g)
	}
	if places := asTwoRows(g); places != nil {
		return places
	}
	completeOrEmpty := len(g.Edges) == g.N*(g.N-1)/2 || len(g.Edges) == 0
	if g.N > 2 && (g.N <= 12 && completeOrEmpty || is(g, fixtures.Cycle(g.N))) {
		return circle(g.N)
	}
	if len(g.Edges) < 2*g.N {
		marked = nil
	}
	places := leastStress(g, marked)
	if snapped := snap(g, places); snapped != nil {
		places = snapped
	}
	return upright(places)
}

func is(g *graphs.Graph, named graph.Undirected) bool {
	return slices.Equal(g.Edges, graphs.From(named).Edges)
}

// asLattice knows a grid or a torus that is numbered row by row.
func asLattice(g *graphs.Graph) []Point {
	for cols := g.N; cols > 1; cols-- {
		rows := g.N / cols
		if rows*cols != g.N {
			continue
		}
		if is(g, fixtures.Grid(rows, cols)) ||
			rows > 1 && is(g, fixtures.Torus(rows, cols)) ||
			min(rows, cols) > 2 && is(g, fixtures.Triangular(rows, cols)) {
			return inRows(g.N, cols)
		}
	}
	return nil
}

func inRows(n, cols int) []Point {
	places := make([]Point, n)
	for v := range places {
		places[v] = Point{float64(v % cols), float64(v / cols)}
	}
	return places
}

// asTwoRows draws a dense bipartite graph as a row for each side.
func asTwoRows(g *graphs.Graph) []Point {
	side, ok := graphs.Bipartition(g)
	if !ok || !graphs.Connected(g) {
		return nil
	}
	var sizes, placed [2]int
	for _, s := range side {
		sizes[s]++
	}
	if min(sizes[0], sizes[1]) < 2 || g.N < 5 || 5*len(g.Edges) < 4*sizes[0]*sizes[1] || g.N > 16 {
		return nil
	}
	places := make([]Point, g.N)
	for v, s := range side {
		places[v] = Point{float64(placed[s]) - float64(sizes[s])/2, float64(s) * float64(g.N) / 4}
		placed[s]++
	}
	return places
}

func circle(n int) []Point {
	places := make([]Point, n)
	radius := 0.5 / math.Sin(math.Pi/float64(max(n, 2)))
	for v := range places {
		sin, cos := math.Sincos(math.Pi * float64(2*v-1+n%2) / float64(n))
		places[v] = Point{sin, -cos}.times(radius)
	}
	return places
}

// pentagram draws the Petersen graph as a star within a pentagon, which is its first five vertices.
func pentagram(g *graphs.Graph) []Point {
	places := append(circle(5), make([]Point, 5)...)
	for v := range 5 {
		places[slices.Max(g.Neighbours(v))], places[v] = places[v], places[v].times(2)
	}
	return places
}

type pair struct {
	u, v     int
	distance float64
}

// leastStress makes distances in the plane follow those in the graph, by lowering
// Σ (|p_u − p_v|/d_uv − 1)². Each step mends one pair by a share of its error that
// shrinks from round to round, which escapes most folded layouts; small graphs get
// several tries as well.
func leastStress(g *graphs.Graph, marked []bool) (best []Point) {
	pairs, farthest := distances(g, marked)
	rng := rand.New(rand.NewPCG(1, 1))
	least := math.Inf(1)
	for range max(1, min(8, 20_000/(len(pairs)+1))) {
		places := make([]Point, g.N)
		for v := range places {
			places[v] = Point{rng.Float64(), rng.Float64()}
		}
		const rounds = 60
		for round := range rounds {
			rate := farthest * farthest * math.Pow(0.002/(farthest*farthest), float64(round)/(rounds-1))
			rng.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
			for _, p := range pairs {
				apart := places[p.u].minus(places[p.v])
				move := apart.resized(min(1, rate/(p.distance*p.distance)) * (apart.length() - p.distance) / 2)
				places[p.u], places[p.v] = places[p.u].minus(move), places[p.v].plus(move)
			}
		}
		stress := 0.0
		for _, p := range pairs {
			off := places[p.u].minus(places[p.v]).length()/p.distance - 1
			stress += off * off
		}
		if stress < least {
			least, best = stress, places
		}
	}
	return level(g, best)
}

// distances lists all pairs. Those in different components are put just far enough
// apart for the components not to mingle.
func distances(g *graphs.Graph, marked []bool) (pairs []pair, farthest float64) {
	reach := make([]float64, g.N)
	for u := range g.N {
		from := graphs.Distances(g, u)
		reach[u] = float64(slices.Max(from))
		for v := range u {
			p := pair{u, v, float64(from[v])}
			if from[v] < 0 {
				p.distance = 1.2 + (reach[u]+reach[v])/2
			} else if marked != nil && marked[u] != marked[v] {
				p.distance += 1.2
			}
			pairs = append(pairs, p)
			farthest = max(farthest, p.distance)
		}
	}
	return pairs, farthest
}

// level turns a layout so that its edges follow the axes if most of them can, and
// otherwise so that it lies along its length. The first is the mean direction of the
// edges' fourth powers, as complex numbers, and the second of the places' squares.
func level(g *graphs.Graph, places []Point) []Point {
	var centre Point
	for _, p := range places {
		centre = centre.plus(p.times(1 / float64(len(places))))
	}
	var fourth, second complex128
	for _, e := range g.Edges {
		d := places[e.U].minus(places[e.V])
		fourth += cmplx.Rect(1, 4*math.Atan2(d[1], d[0]))
	}
	for _, p := range places {
		z := complex(p[0]-centre[0], p[1]-centre[1])
		second += z * z
	}
	angle := cmplx.Phase(second) / 2
	if cmplx.Abs(fourth) > 0.8*float64(len(g.Edges)) {
		angle = cmplx.Phase(fourth) / 4
	}
	sin, cos := math.Sincos(angle)
	for v, p := range places {
		places[v] = Point{p.dot(Point{cos, sin}), p.dot(Point{-sin, cos})}
	}
	return places
}

// snap straightens a layout of a piece of the square lattice, however it is numbered.
// It returns nil unless rounding each edge to an axis puts every vertex at one place of its own.
func snap(g *graphs.Graph, places []Point) []Point {
	if g.N == 0 || !graphs.Connected(g) {
		return nil
	}
	snapped := make([]Point, g.N)
	owner := map[Point]int32{{}: 0}
	seen := make([]bool, g.N)
	seen[0] = true
	for _, u := range graphs.NewSearch(g).Ball(0, g.N) {
		for _, v := range g.Neighbours(int(u)) {
			d := places[v].minus(places[u]).resized(1)
			step := Point{math.Round(d[0]), math.Round(d[1])}
			at := snapped[u].plus(step)
			other, taken := owner[at]
			if step.length() != 1 || taken && other != v || seen[v] && snapped[v] != at {
				return nil
			}
			snapped[v], owner[at], seen[v] = at, v, true
		}
	}
	return snapped
}

// upright makes a layout wider than it is tall, with the first vertex towards the top left.
func upright(places []Point) []Point {
	low, size := bounds(places)
	for v, p := range places {
		places[v] = p.minus(low)
		if size[1] > size[0] {
			places[v] = Point{places[v][1], places[v][0]}
		}
	}
	_, size = bounds(places)
	for k := range 2 {
		if len(places) > 0 && places[0][k] > size[k]/2 {
			for v := range places {
				places[v][k] = size[k] - places[v][k]
			}
		}
	}
	return places
}

// fold winds a long, thin layout to and fro in rows, so that it can be drawn large. The layout
// must be wider than it is tall.
func fold(places []Point) []Point {
	const shortest, thinnest, aspect = 12, 5, 1.6 // a length and a ratio that are left alone; the ratio to aim at
	low, size := bounds(places)
	length, pitch := size[0]+1, size[1]+1
	if length <= shortest || length <= thinnest*pitch {
		return places
	}
	if size[1] > 0 {
		pitch += 0.5 // to tell the rows apart
	}
	cols := math.Ceil(math.Sqrt(aspect * length * pitch))
	for v, p := range places {
		p = p.minus(low)
		row := math.Floor((p[0] + 0.5) / cols)
		p[0] -= row * cols
		if int(row)%2 == 1 {
			p = Point{cols - 1, size[1]}.minus(p)
		}
		places[v] = p.plus(Point{0, row * pitch})
	}
	return places
}

func bounds(places []Point) (low, size Point) {
	if len(places) == 0 {
		return low, size
	}
	low, high := places[0], places[0]
	for _, p := range places {
		low = Point{min(low[0], p[0]), min(low[1], p[1])}
		high = Point{max(high[0], p[0]), max(high[1], p[1])}
	}
	return low, high.minus(low)
}
