package perfect

import (
	"context"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
)

// source returns an exact sampler, or nil if it would hold too much or a draw would pass the budget.
//
// A draw goes down the tree of regions. Each region is told which of its boundary vertices it must match,
// and gives each vertex that its parts share to one of them, in proportion to the number of perfect matchings
// that this leaves. An edge that is given both its ends is in the matching. As in Wilson (1997), those numbers
// come from an inverse matrix that is updated after each choice. Here they are integers, found modulo primes,
// so that the law is exact even where the matrix is too ill-conditioned for floating point.
func (k *kasteleyn) source(ctx context.Context, budget chain.Budget) (*chain.Source, error) {
	remnants := make([][]remnant, len(k.regions)) // by region, for as many primes as its parent needs
	entries, cost := 0, 0.0
	for _, f := range k.fronts[:k.root()] {
		entries += (8 + triangle(len(f.leftOver()))) * k.primes(k.regions[f.parent].bits)
	}
	for r, region := range k.regions {
		order := float64(len(k.fronts[r].vertices) - len(region.boundary)/2)
		cost += (vertexCost + 2*order*order) * order * float64(k.primes(region.bits))
	}
	if entries > maxEntries || cost > float64(budget) {
		return nil, nil
	}
	for r, f := range k.fronts[:k.root()] {
		remnants[r] = make([]remnant, k.primes(k.regions[f.parent].bits))
	}
	err := k.eachPrime(ctx, func(i int, f field) bool {
		_, ok := k.factorise(f, func(r int, left remnant) {
			if i < len(remnants[r]) {
				remnants[r][i] = left
			}
		})
		return ok
	})
	if err != nil {
		return nil, err
	}
	return &chain.Source{How: byPfaffians, Cost: chain.Budget(cost), NewDraw: func() chain.Draw {
		d := &descent{
			kasteleyn: k, remnants: remnants, holder: make([]int32, k.g.N),
			moduli: make([]modulus, k.primes(k.regions[k.root()].bits)),
		}
		return d.draw
	}}, nil
}

// A descent is the state of one draw.
type descent struct {
	*kasteleyn
	remnants [][]remnant
	holder   []int32 // of each vertex: the least region so far that must match it

	// These describe the region that is being divided.
	order    int       // how many vertices of its front it must match
	parts    []int32   // its parts
	places   [][]int32 // for each part, where its vertices stand among those; absent if it may not match them
	moduli   []modulus
	residues []residue

	position   []int32
	workspaces []workspace // one for each thread
}

// A workspace is the storage with which one thread works modulo one prime at a time.
type workspace struct {
	scratch skew
	c, x, y []uint64
}

// sharedWork is about the least number of multiplications that it pays to share among threads.
const sharedWork = 1 << 18

// eachModulus does the same work modulo each of the region's primes, on several threads if there is enough of it.
// A draw is not stopped within a region.
func (d *descent) eachModulus(do func(w *workspace, i int)) {
	threads := len(d.workspaces)
	if d.order*d.order*len(d.residues) < sharedWork {
		threads = 1
	}
	ctx := work.WithThreads(context.Background(), threads)
	_ = work.Each(ctx, len(d.residues), func(worker, i int) error {
		do(&d.workspaces[worker], i)
		return nil
	})
}

// A modulus is what a descent knows modulo one prime, given the choices so far.
type modulus struct {
	count   uint64 // of the region's matchings, with a sign
	inverse skew   // of the sum of the parts; void if the count is 0
}

func (d *descent) draw(ctx context.Context, dice *chain.Dice, buf chain.State) (chain.State, error) {
	clear(d.holder)
	if d.workspaces == nil {
		d.workspaces = make([]workspace, work.Threads(ctx))
	}
	for r := d.root(); r >= len(d.g.Edges); r-- {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, v := range d.regions[r].inside {
			d.holder[v] = int32(r)
		}
		d.divide(r, dice)
	}
	buf = buf[:0]
	for e, edge := range d.g.Edges {
		if int(d.holder[edge.U]) == e {
			buf = append(buf, chain.Entry{Cell: e, Value: 1})
		}
	}
	return buf, nil
}

// A claim says that a part may match a vertex, which is so far along those that it leaves over.
type claim struct{ part, index int }

// divide gives each vertex that a region holds to one of its parts.
func (d *descent) divide(r int, dice *chain.Dice) {
	held := d.layOut(r)
	claims := make([][]claim, len(held))
	for part, places := range d.places {
		for index, place := range places {
			if place != absent {
				claims[place] = append(claims[place], claim{part, index})
			}
		}
	}
	primes := d.primes(d.regions[r].bits)
	d.residues = slices.Grow(d.residues[:0], primes)[:primes]
	d.eachModulus(d.invert)
	total := magnitude(d.residues)
	for place, v := range held {
		rivals := claims[place]
		// The last rival that is left needs no test.
		for len(rivals) > 1 {
			share := d.share(place, rivals[0])
			if odds(dice, share, total) {
				if share.Cmp(total) != 0 {
					d.withdraw(place, rivals[1:])
				}
				total = share
				break
			}
			if share.Sign() != 0 { // otherwise the claim is in no matching, and can stay
				d.withdraw(place, rivals[:1])
			}
			total.Sub(total, share)
			rivals = rivals[1:]
		}
		d.holder[v] = d.parts[rivals[0].part]
	}
}

// layOut numbers the vertices of a region's front that it must match, and returns them.
func (d *descent) layOut(r int) (held []int32) {
	d.parts = d.regions[r].parts
	for _, part := range d.parts {
		for _, v := range d.delayed(int(part)) {
			d.holder[v] = int32(r)
		}
	}
	d.position = d.position[:0]
	for _, v := range d.fronts[r].vertices {
		position := int32(absent)
		if int(d.holder[v]) == r {
			position = int32(len(held))
			held = append(held, v)
		}
		d.position = append(d.position, position)
	}
	d.places = slices.Grow(d.places[:0], len(d.parts))[:len(d.parts)]
	for i, part := range d.parts {
		d.places[i] = d.places[i][:0]
		for _, place := range d.fronts[part].places {
			d.places[i] = append(d.places[i], d.position[place])
		}
	}
	d.order = len(held)
	for i := range d.workspaces {
		w := &d.workspaces[i]
		for _, vector := range []*[]uint64{&w.c, &w.x, &w.y} {
			*vector = slices.Grow((*vector)[:0], d.order)[:d.order]
		}
	}
	return held
}

// invert sets the count and the inverse modulo the i-th prime. The inverse of M is the Schur
// complement of M in the matrix with the rows (M, I) and (−I, 0).
func (d *descent) invert(w *workspace, i int) {
	m, f := &d.moduli[i], d.remnants[d.parts[0]][i].field
	w.scratch.reset(f, 2*d.order)
	factor := uint64(1)
	for j, part := range d.parts {
		w.scratch.addAll(&d.remnants[part][i].skew, d.places[j])
		factor = f.Mul(factor, d.remnants[part][i].factor)
	}
	for j := range d.order {
		w.scratch.add(j, d.order+j, 1)
	}
	m.count = f.Mul(factor, w.scratch.pfaffian(d.order))
	m.inverse.reset(f, d.order)
	copy(m.inverse.entries, w.scratch.corner(d.order).entries)
	d.residues[i] = residue{f, m.count}
}

// rowOf sets c to what the claims add to their vertex's row, and x to that vertex's column of the inverse.
// It returns c·x, which is the share of the matchings that belongs to the claims, modulo the i-th prime.
func (d *descent) rowOf(w *workspace, i, place int, claims []claim) uint64 {
	inverse := &d.moduli[i].inverse
	clear(w.c)
	for _, c := range claims {
		part := &d.remnants[d.parts[c.part]][i]
		for j, to := range d.places[c.part] {
			if to != absent {
				w.c[to] = part.Add(w.c[to], part.at(c.index, j))
			}
		}
	}
	for j := range w.x {
		w.x[j] = inverse.at(j, place)
	}
	return inverse.Dot(w.c, w.x)
}

// share returns the number of matchings, among those still possible, in which the claim is met.
func (d *descent) share(place int, c claim) *big.Int {
	w := &d.workspaces[0]
	for i := range d.residues {
		m := &d.moduli[i]
		if m.count != 0 {
			d.residues[i].value = m.inverse.Mul(m.count, d.rowOf(w, i, place, []claim{c}))
			continue
		}
		// The prime divides the count, so there is no inverse. The share is what the count loses with the claim.
		d.places[c.part][c.index] = absent
		d.invert(w, i)
		d.places[c.part][c.index] = int32(place)
		d.residues[i].value = m.inverse.negative(m.count)
		m.count = 0
	}
	return magnitude(d.residues)
}

// withdraw takes claims on a vertex out of the matrix. With q their share and W the inverse, the Pfaffian is
// multiplied by 1−q, and W loses (xyᵀ − yxᵀ)/(1−q), where y = Wc.
func (d *descent) withdraw(place int, claims []claim) {
	d.eachModulus(func(w *workspace, i int) {
		m := &d.moduli[i]
		f := m.inverse.field
		kept := f.Sub(1, d.rowOf(w, i, place, claims))
		m.count = f.Mul(m.count, kept)
		if m.count == 0 {
			return
		}
		m.inverse.times(w.y, w.c)
		scale := f.Inv(kept)
		for j := range d.order - 1 {
			f.addProducts(m.inverse.row(j), f.Mul(scale, w.y[j]), w.x[j+1:], f.Mul(scale, f.negative(w.x[j])), w.y[j+1:])
		}
	})
	for _, c := range claims {
		d.places[c.part][c.index] = absent
	}
	for i := range d.residues {
		if d.moduli[i].count == 0 {
			d.invert(&d.workspaces[0], i)
		}
	}
}

// digitBits is the size of the random digits that are drawn, which fit an int on any machine.
const digitBits = 30

// odds is true with probability a/b. It compares the digits of a/b with those of a uniform real.
func odds(dice *chain.Dice, a, b *big.Int) bool {
	if b.BitLen() <= digitBits {
		return dice.Odds(int(a.Int64()), int(b.Int64()))
	}
	var digit big.Int
	for rest := new(big.Int).Set(a); ; {
		digit.QuoRem(rest.Lsh(rest, digitBits), b, rest)
		if drawn := int64(dice.Pick(1 << digitBits)); drawn != digit.Int64() {
			return drawn < digit.Int64()
		}
	}
}
