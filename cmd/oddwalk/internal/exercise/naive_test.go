package exercise

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
)

// This file answers a solution's command line from the definitions, by brute force
// in plain fractions. It uses nothing of the library.

type (
	rat  = *big.Rat
	grid = [][]rat
)

func ratio(a, b int) rat { return big.NewRat(int64(a), int64(b)) }
func plus(a, b rat) rat  { return new(big.Rat).Add(a, b) }
func minus(a, b rat) rat { return new(big.Rat).Sub(a, b) }
func times(a, b rat) rat { return new(big.Rat).Mul(a, b) }
func over(a, b rat) rat  { return new(big.Rat).Quo(a, b) }
func size(a rat) rat     { return new(big.Rat).Abs(a) }

func larger(a, b rat) rat {
	if a.Cmp(b) > 0 {
		return a
	}
	return b
}

func parse(text string) rat {
	r, _ := new(big.Rat).SetString(strings.Replace(text, "−", "-", 1))
	return r
}

func fill(n int, entry func(x, y int) rat) grid {
	g := make(grid, n)
	for x := range g {
		for y := range n {
			g[x] = append(g[x], entry(x, y))
		}
	}
	return g
}

func total(n int, term func(i int) rat) rat {
	s := ratio(0, 1)
	for i := range n {
		s.Add(s, term(i))
	}
	return s
}

func indicator(b bool) rat {
	if b {
		return ratio(1, 1)
	}
	return ratio(0, 1)
}

func identity(n int) grid { return fill(n, func(x, y int) rat { return indicator(x == y) }) }

func product(a, b grid) grid {
	return fill(len(a), func(x, y int) rat { return total(len(a), func(z int) rat { return times(a[x][z], b[z][y]) }) })
}

// A naive is a command line, understood.
type naive struct {
	flags map[string]string
	input []string
	edges [][2]int
	p     grid
}

func readCommand(t *testing.T, command string) *naive {
	t.Helper()
	words, err := shellquote.Split(command)
	if err != nil {
		t.Fatal(err)
	}
	c := &naive{flags: map[string]string{"--epsilon": "1/4", "--hold": "0", "--fugacity": "1", "--power": "1"}}
	if pipe := slices.Index(words, "|"); pipe >= 0 {
		c.input, words = words[2:pipe], words[pipe+1:]
	}
	for i, word := range words[:len(words)-1] {
		c.flags[word] = words[i+1]
	}
	if slices.Contains(words, "--lazy") {
		c.flags["--hold"] = "1/2"
	}
	if text, ok := c.flags["--matrix"]; ok {
		rows := strings.Split(strings.Trim(text, "[]"), ";")
		c.p = fill(len(rows), func(x, y int) rat { return parse(strings.Fields(rows[x])[y]) })
	} else {
		c.onGraph(words[2], strings.TrimPrefix(c.flags["--graph"], "g6:"))
	}
	c.p = holding(c.p, parse(c.flags["--hold"]))
	return c
}

func holding(p grid, h rat) grid {
	return fill(len(p), func(x, y int) rat {
		return plus(times(h, indicator(x == y)), times(minus(ratio(1, 1), h), p[x][y]))
	})
}

func (c *naive) onGraph(chain, g6 string) {
	n := int(g6[0] - 63)
	adjacent := func(u, v int) bool {
		bit := max(u, v)*(max(u, v)-1)/2 + min(u, v)
		return u != v && (g6[1+bit/6]-63)>>(5-bit%6)&1 == 1
	}
	for u := range n {
		for v := u + 1; v < n; v++ {
			if adjacent(u, v) {
				c.edges = append(c.edges, [2]int{u, v})
			}
		}
	}
	one, l := ratio(1, 1), parse(c.flags["--fugacity"])
	switch chain {
	case "walk":
		c.p = fill(n, func(x, y int) rat {
			return over(indicator(adjacent(x, y)), total(n, func(z int) rat { return indicator(adjacent(x, z)) }))
		})
	case "insert-delete":
		c.p = onSets(n, adjacent, over(l, plus(one, l)), over(one, plus(one, l)), ratio(0, 1))
	case "jerrum-sinclair":
		meet := func(e, f int) bool {
			return slices.Contains(c.edges[e][:], c.edges[f][0]) || slices.Contains(c.edges[e][:], c.edges[f][1])
		}
		c.p = onSets(len(c.edges), meet, over(l, larger(one, l)), over(one, larger(one, l)), one)
	}
}

// onSets returns the matrix of a chain on the sets of sites that do not clash.
func onSets(sites int, clash func(a, b int) bool, insert, remove, exchange rat) grid {
	var sets [][]int
	var list func(set []int, from int)
	list = func(set []int, from int) {
		sets = append(sets, set)
		for s := from; s < sites; s++ {
			if !slices.ContainsFunc(set, func(held int) bool { return clash(s, held) }) {
				list(append(slices.Clone(set), s), s+1)
			}
		}
	}
	list(nil, 0)
	p := identity(len(sets))
	for x, set := range sets {
		for s := range sites {
			after := slices.DeleteFunc(slices.Clone(set), func(held int) bool { return held == s || clash(s, held) })
			chance := remove
			if !slices.Contains(set, s) {
				chance = []rat{insert, exchange, ratio(0, 1)}[min(2, len(set)-len(after))]
				after = append(after, s)
				slices.Sort(after)
			}
			y := slices.IndexFunc(sets, func(other []int) bool { return slices.Equal(other, after) })
			chance = over(chance, ratio(sites, 1))
			p[x][y], p[x][x] = plus(p[x][y], chance), minus(p[x][x], chance)
		}
	}
	return p
}

// stationary solves πP = π, with the last equation replaced by Σπ = 1.
func (c *naive) stationary() []rat {
	n := len(c.p)
	a := fill(n+1, func(y, x int) rat {
		if y >= n-1 || x == n {
			return indicator(y == n-1)
		}
		return minus(c.p[x][y], indicator(x == y))
	})[:n]
	for k := range n {
		pivot := k + slices.IndexFunc(a[k:], func(row []rat) bool { return row[k].Sign() != 0 })
		a[k], a[pivot] = a[pivot], a[k]
		for i := range a {
			for j, f := 0, over(a[i][k], a[k][k]); i != k && j <= n; j++ {
				a[i][j] = minus(a[i][j], times(f, a[k][j]))
			}
		}
	}
	pi := make([]rat, n)
	for x := range pi {
		pi[x] = over(a[x][n], a[x][x])
	}
	return pi
}

// eigenvalues finds the other two of a chain on three states from the traces of P and P².
func eigenvalues(p grid) (second, smallest rat) {
	rest := func(a grid) rat { return minus(total(3, func(x int) rat { return a[x][x] }), ratio(1, 1)) }
	s, squares := rest(p), rest(product(p, p))
	d := minus(plus(squares, squares), times(s, s))
	root := new(big.Rat).SetFrac(new(big.Int).Sqrt(d.Num()), new(big.Int).Sqrt(d.Denom()))
	if times(root, root).Cmp(d) != 0 {
		panic("the eigenvalues are irrational")
	}
	return over(plus(s, root), ratio(2, 1)), over(minus(s, root), ratio(2, 1))
}

func absoluteGap(p grid) rat {
	second, smallest := eigenvalues(p)
	return minus(ratio(1, 1), larger(second, size(smallest)))
}

// walk returns the first walk from x to y of just so many steps, or nil.
func (c *naive) walk(x, y, steps int) []int {
	if steps == 0 && x == y {
		return []int{x}
	}
	for z := 0; steps > 0 && z < len(c.p); z++ {
		if c.p[x][z].Sign() > 0 {
			if rest := c.walk(z, y, steps-1); rest != nil {
				return append([]int{x}, rest...)
			}
		}
	}
	return nil
}

func (c *naive) shortest(x, y, first, stride int) []int {
	for steps := first; steps < 2*len(c.p); steps += stride {
		if w := c.walk(x, y, steps); w != nil {
			return w
		}
	}
	return nil
}

func (c *naive) classes() (count int) {
	for x := range c.p {
		first := 0
		for c.shortest(x, first, 0, 1) == nil || c.shortest(first, x, 0, 1) == nil {
			first++
		}
		if first == x {
			count++
		}
	}
	return count
}

func (c *naive) period() string {
	period := new(big.Int)
	for x := range c.p {
		for steps := 1; steps <= len(c.p) && c.classes() == 1; steps++ {
			if c.walk(x, x, steps) != nil {
				period.GCD(nil, nil, period, big.NewInt(int64(steps)))
			}
		}
	}
	return period.String()
}

// cut returns the ratio of a set of states, or nil if it is too heavy.
func (c *naive) cut(pi []rat, mask int) rat {
	mass, out := ratio(0, 1), ratio(0, 1)
	for x := range pi {
		if mask>>x&1 == 1 {
			mass = plus(mass, pi[x])
			out = plus(out, times(pi[x], total(len(pi), func(y int) rat {
				return times(c.p[x][y], indicator(mask>>y&1 == 0))
			})))
		}
	}
	if mass.Cmp(ratio(1, 2)) > 0 {
		return nil
	}
	return over(out, mass)
}

func (c *naive) conductance() rat {
	pi, best := c.stationary(), ratio(1, 1)
	for mask := 1; mask < 1<<len(pi); mask++ {
		if r := c.cut(pi, mask); r != nil && r.Cmp(best) < 0 {
			best = r
		}
	}
	return best
}

// congestion scores closed walks, which carry π(x), or paths, which carry π(x)π(y).
func (c *naive) congestion(routes [][]int) rat {
	pi, worst := c.stationary(), ratio(0, 1)
	load := fill(len(pi), func(int, int) rat { return ratio(0, 1) })
	for _, r := range routes {
		carried := times(pi[r[0]], ratio(len(r)-1, 1))
		if end := r[len(r)-1]; end != r[0] {
			carried = times(carried, pi[end])
		}
		for i, y := range r[1:] {
			load[r[i]][y] = plus(load[r[i]][y], over(carried, times(pi[r[i]], c.p[r[i]][y])))
			worst = larger(worst, load[r[i]][y])
		}
	}
	return worst
}

func (c *naive) oddWalks() (walks [][]int) {
	for x := range c.p {
		walks = append(walks, c.shortest(x, x, 1, 2))
	}
	for x, line := range c.input {
		walks[x] = nil
		for state := range strings.SplitSeq(line, " -> ") {
			walks[x] = append(walks[x], int(state[0]-'0'))
		}
	}
	return walks
}

func (c *naive) allPaths() (routes [][]int) {
	for x := range c.p {
		for y := range c.p {
			routes = append(routes, c.shortest(x, y, 0, 1))
		}
	}
	return routes
}

// contraction uses the closed forms of the transport distance: total variation if
// all states are adjacent, and the area between the distribution functions on a path.
func (c *naive) contraction() rat {
	n, worst := len(c.p), ratio(0, 1)
	for x := range n {
		for y := range x {
			gap := func(z int) rat { return minus(c.p[x][z], c.p[y][z]) }
			if c.p[0][n-1].Sign() > 0 {
				worst = larger(worst, total(n, func(z int) rat { return larger(gap(z), ratio(0, 1)) }))
			} else {
				worst = larger(worst, over(total(n, func(z int) rat { return size(total(z+1, gap)) }), ratio(x-y, 1)))
			}
		}
	}
	return worst
}

func (c *naive) mixingTime() (t int) {
	pi, epsilon := c.stationary(), parse(c.flags["--epsilon"])
	far := func(row []rat) bool {
		return total(len(pi), func(y int) rat { return larger(minus(row[y], pi[y]), ratio(0, 1)) }).Cmp(epsilon) > 0
	}
	for power := identity(len(pi)); slices.ContainsFunc(power, far); power = product(power, c.p) {
		t++
	}
	return t
}

// target returns the state of --to, or else all that return to themselves from wherever they lead.
func (c *naive) target() (target []int) {
	if to, ok := c.flags["--to"]; ok {
		y, _ := strconv.Atoi(to)
		return []int{y}
	}
	for x := range c.p {
		recurrent := true
		for y := range c.p {
			recurrent = recurrent && (c.shortest(x, y, 0, 1) == nil || c.shortest(y, x, 0, 1) != nil)
		}
		if recurrent {
			target = append(target, x)
		}
	}
	return target
}

// restarted returns the stationary law of the chain that goes back to a start whenever it is in
// the target, and the mass of the target. Each round visits the target once, so by renewal these
// give the mean time to the target, and where it is entered.
func (c *naive) restarted(target []int, start int) (pi []rat, mass rat) {
	again := naive{p: fill(len(c.p), func(x, y int) rat {
		if slices.Contains(target, x) {
			return indicator(y == start)
		}
		return c.p[x][y]
	})}
	pi = again.stationary()
	return pi, total(len(target), func(i int) rat { return pi[target[i]] })
}

func (c *naive) hittingTime() rat {
	target, worst := c.target(), ratio(0, 1)
	for x := range c.p {
		_, mass := c.restarted(target, x)
		worst = larger(worst, minus(over(ratio(1, 1), mass), ratio(1, 1)))
	}
	return worst
}

// lastAbsorbs returns the probability of ending in the last of the recurrent states.
func (c *naive) lastAbsorbs() rat {
	start, _ := strconv.Atoi(c.flags["--from"])
	target := c.target()
	pi, mass := c.restarted(target, start)
	return over(pi[target[len(target)-1]], mass)
}

func spelt(rows ...[]rat) string {
	var text string
	for _, row := range rows {
		for _, r := range row {
			text += r.RatString() + " "
		}
		text = strings.TrimSpace(text) + "; "
	}
	return "[" + strings.TrimSuffix(text, "; ") + "]"
}

func (c *naive) answer(name string) string {
	switch name {
	case "matrix":
		power := c.p
		for range c.flags["--power"][0] - '1' {
			power = product(power, c.p)
		}
		return spelt(power...)
	case "stationary":
		return spelt(c.stationary())
	case "reversible":
		pi := c.stationary()
		flow := func(x, y int) rat { return times(pi[x], c.p[x][y]) }
		return fmt.Sprint(spelt(fill(len(pi), flow)...) == spelt(fill(len(pi),
			func(x, y int) rat { return flow(y, x) })...))
	case "period":
		return c.period()
	case "classes":
		return strconv.Itoa(c.classes())
	case "second_largest", "smallest":
		second, smallest := eigenvalues(c.p)
		return map[string]rat{"second_largest": second, "smallest": smallest}[name].RatString()
	case "absolute_gap":
		return absoluteGap(c.p).RatString()
	case "cut_ratio":
		mask := 0
		for _, state := range c.input {
			mask |= 1 << (state[0] - '0')
		}
		return c.cut(c.stationary(), mask).RatString()
	case "conductance":
		return c.conductance().RatString()
	case "odd_walk_congestion":
		return c.congestion(c.oddWalks()).RatString()
	case "odd_walk_bound":
		return minus(over(ratio(2, 1), c.congestion(c.oddWalks())), ratio(1, 1)).RatString()
	case "congestion":
		return c.congestion(c.allPaths()).RatString()
	case "gap_bound":
		return over(ratio(1, 1), c.congestion(c.allPaths())).RatString()
	case "contraction":
		return c.contraction().RatString()
	case "mixing_time":
		return strconv.Itoa(c.mixingTime())
	case "hitting_time":
		return c.hittingTime().RatString()
	case "hitting_probability":
		return c.lastAbsorbs().RatString()
	case "partition_function":
		return strconv.Itoa(len(c.p))
	}
	return "no naive answer"
}
