package graphs

import (
	"cmp"
	"slices"
)

// partition is an ordered partition of a graph's vertices that can be refined and
// wound back. A cell is a run of order, and is named by the place where it starts.
// Which cells arise, and where, depends on the structure alone, never on how the
// vertices are numbered.
type partition struct {
	g      *Graph
	order  []int32
	place  []int32 // by vertex
	cell   []int32 // by vertex
	size   []int32 // by cell
	splits []int32 // every cell but the first, in order of creation
	work   int

	queue   []int32 // cells whose neighbours are yet to be counted
	queued  []bool  // by cell
	count   []int32 // by vertex: neighbours in the splitting cell
	hits    []int32 // by cell: vertices with a positive count
	touched []int32 // the vertices with a positive count
	hit     []int32 // the cells with positive hits
}

// reset makes one cell for each colour, in ascending order, and queues them all.
func (p *partition) reset(g *Graph, colours []int) {
	n := g.N
	p.g = g
	p.order = countUp(p.order, n)
	p.splits = p.splits[:0]
	p.queue = p.queue[:0]
	p.place = zeroed(p.place, n)
	p.cell = zeroed(p.cell, n)
	p.size = zeroed(p.size, n)
	p.queued = zeroed(p.queued, n)
	p.count = zeroed(p.count, n)
	p.hits = zeroed(p.hits, n)
	if n == 0 {
		return
	}
	p.size[0] = int32(n)
	if colours != nil {
		slices.SortFunc(p.order, func(a, b int32) int { return cmp.Compare(colours[a], colours[b]) })
	}
	for i := int32(n - 1); i >= 0; i-- {
		p.place[p.order[i]] = i
		if i == 0 {
			p.enqueue(0)
		} else if colours != nil && colours[p.order[i]] != colours[p.order[i-1]] {
			p.splitOff(0, i)
			p.enqueue(i)
		}
	}
}

// discrete reports whether every cell is a single vertex.
func (p *partition) discrete() bool { return len(p.splits)+1 >= p.g.N }

func (p *partition) members(cell int32) []int32 { return p.order[cell : cell+p.size[cell]] }

func (p *partition) enqueue(cell int32) {
	p.queued[cell] = true
	p.queue = append(p.queue, cell)
}

// move exchanges v with the vertex at a place.
func (p *partition) move(v, to int32) {
	from, other := p.place[v], p.order[to]
	p.order[from], p.place[other] = other, from
	p.order[to], p.place[v] = v, to
}

// splitOff makes a new cell of the tail of an old one.
func (p *partition) splitOff(cell, tail int32) {
	p.size[tail] = cell + p.size[cell] - tail
	p.size[cell] = tail - cell
	for _, v := range p.members(tail) {
		p.cell[v] = tail
	}
	p.splits = append(p.splits, tail)
}

// rewind undoes all but the first splits. The order within a cell is not restored.
func (p *partition) rewind(splits int) {
	for _, tail := range slices.Backward(p.splits[splits:]) {
		cell := p.cell[p.order[tail-1]]
		for _, v := range p.members(tail) {
			p.cell[v] = cell
		}
		p.size[cell] += p.size[tail]
	}
	p.splits = p.splits[:splits]
}

// individualise gives v a cell of its own.
func (p *partition) individualise(v int32) {
	cell := p.cell[v]
	last := cell + p.size[cell] - 1
	p.move(v, last)
	p.splitOff(cell, last)
	p.enqueue(last)
}

// largestBeside returns the largest among v's cell and those that hold both
// neighbours of v and others, the last if several tie. Branching on a large cell
// keeps the tree shallow: in a projective plane it picks points in general position.
func (p *partition) largestBeside(v int32) int32 {
	neighbours := p.g.Neighbours(int(v))
	best := p.cell[v]
	p.work += len(neighbours)
	for _, w := range neighbours {
		p.hits[p.cell[w]]++
	}
	for _, w := range neighbours {
		cell := p.cell[w]
		if 0 < p.hits[cell] && p.hits[cell] < p.size[cell] && cmp.Or(p.size[cell]-p.size[best], cell-best) > 0 {
			best = cell
		}
		p.hits[cell] = 0
	}
	return best
}

// refine splits cells until the vertices of each have equally many neighbours in
// every cell. After each round it passes a digest of the round to carryOn, and
// gives up if that returns false.
func (p *partition) refine(carryOn func(digest uint64) bool) bool {
	ok := true
	for i := 0; i < len(p.queue); i++ {
		splitter := p.queue[i]
		p.queued[splitter] = false
		if ok && !p.discrete() {
			ok = carryOn(p.splitBy(splitter))
		}
	}
	p.queue = p.queue[:0]
	return ok
}

// splitBy splits every cell by the number of neighbours in the splitter. Vertices
// that have any go to the back of their cell, so the others cost nothing.
func (p *partition) splitBy(splitter int32) (digest uint64) {
	touched, hit := p.touched[:0], p.hit[:0]
	for _, v := range p.members(splitter) {
		neighbours := p.g.Neighbours(int(v))
		p.work += 1 + len(neighbours)
		for _, w := range neighbours {
			p.count[w]++
			if p.count[w] == 1 {
				touched = append(touched, w)
			}
		}
	}
	for _, v := range touched {
		cell := p.cell[v]
		digest += mix(uint64(cell)<<32 | uint64(p.count[v]))
		if p.size[cell] == 1 {
			continue
		}
		p.hits[cell]++
		if p.hits[cell] == 1 {
			hit = append(hit, cell)
		}
		p.move(v, cell+p.size[cell]-p.hits[cell])
	}
	slices.Sort(hit)
	for _, cell := range hit {
		p.split(cell)
	}
	for _, v := range touched {
		p.count[v] = 0
	}
	p.work += 3 * len(touched)
	p.touched, p.hit = touched, hit
	return digest
}

// split cuts a cell wherever the count changes. Unless the cell is still queued,
// its largest piece need not be: counts into it follow from the others.
func (p *partition) split(cell int32) {
	end := cell + p.size[cell]
	first := end - p.hits[cell]
	p.hits[cell] = 0
	slices.SortFunc(p.order[first:end], func(a, b int32) int { return int(p.count[a] - p.count[b]) })
	before := len(p.splits)
	for i := end - 1; i >= first; i-- {
		v := p.order[i]
		p.place[v] = i
		if i > cell && p.count[v] != p.count[p.order[i-1]] {
			p.splitOff(cell, i)
		}
	}
	pieces, spared := p.splits[before:], cell
	if !p.queued[cell] {
		for _, piece := range pieces {
			if p.size[piece] > p.size[spared] {
				spared = piece
			}
		}
	}
	if spared != cell {
		p.enqueue(cell)
	}
	for _, piece := range pieces {
		if piece != spared {
			p.enqueue(piece)
		}
	}
}
