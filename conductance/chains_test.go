package conductance

import (
	"context"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/quantity"
)

// weighted is the chain that moves in proportion to weights, with stated symmetries.
type weighted struct {
	targets [][]int
	rows    []*chain.Weights
	images  [][]int32
	at      int
}

func (w *weighted) Space() chain.Space      { return space.NewNamed(len(w.rows), nil) }
func (w *weighted) Sites() (int, int)       { return 1, 1 }
func (w *weighted) NewWalker() chain.Walker { walker := *w; return &walker }
func (w *weighted) Load(s chain.State)      { w.at = s.At(0) }
func (w *weighted) Apply(move chain.Move)   { w.Load(w.State(nil).After(move)) }

func (w *weighted) State(buf chain.State) chain.State { return chain.FromValues([]int{w.at}, buf) }

func (w *weighted) List(_ context.Context, yield func(chain.State) bool) error {
	for x := range w.rows {
		if !yield(chain.FromValues([]int{x}, nil)) {
			break
		}
	}
	return nil
}

func (w *weighted) Step(_ chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	if y := w.targets[w.at][dice.Choose(w.rows[w.at])]; y != w.at {
		move = append(move, chain.Entry{Value: y - w.at})
	}
	return move
}

func (w *weighted) Symmetries(context.Context) (all []chain.Symmetry) {
	for _, image := range w.images {
		all = append(all, func(s, buf chain.State) chain.State { return chain.FromValues(image[s.At(0):][:1], buf) })
	}
	return all
}

// fromWeights builds the chain on n states with a weight, or nil, for each pair.
func fromWeights(t testing.TB, n int, weight func(x, y int) *big.Rat, images ...[]int32) *enumerate.Matrix {
	w := &weighted{targets: make([][]int, n), images: images}
	for x := range n {
		var row []*big.Rat
		for y := range n {
			if value := weight(x, y); value != nil && value.Sign() > 0 {
				w.targets[x], row = append(w.targets[x], y), append(row, value)
			}
		}
		w.rows = append(w.rows, chain.NewWeights(row))
	}
	return chaintest.Matrix(t, w)
}

func fromRows(t testing.TB, rows ...[]int64) *enumerate.Matrix {
	return fromWeights(t, len(rows), func(x, y int) *big.Rat { return big.NewRat(rows[x][y], 1) })
}

func walk(t testing.TB, spec string) *enumerate.Matrix {
	c, err := explicit.Walk(chaintest.Graph(t, spec))
	if err != nil {
		t.Fatal(err)
	}
	return chaintest.Matrix(t, c)
}

func matchings(t testing.TB, spec, fugacity string) *enumerate.Matrix {
	c, err := hardcore.JerrumSinclair(chaintest.Graph(t, spec), rat(fugacity))
	if err != nil {
		t.Fatal(err)
	}
	return chaintest.Matrix(t, c)
}

func rat(text string) *big.Rat {
	r, _ := quantity.ParseRat(text)
	return r
}

// palettes are sets of weights: with many ties, plain, nearly tied, and far apart.
var palettes = [][]string{
	{"1"},
	{"1", "2", "3", "7/3"},
	{"1", "1.000000000000000000001", "0.99999999999999", "2"},
	{"1", "1e7", "1e14", "3e7"},
	{"1", "1e-400", "3e-400", "1e-20", "2"},
}

// randomChain returns an irreducible chain on copies·size states. Turning the
// copies round is a symmetry.
func randomChain(t testing.TB, random *rand.Rand, copies, size int, reversible bool) *enumerate.Matrix {
	n, palette := copies*size, palettes[random.IntN(len(palettes))]
	if !reversible {
		palette = palettes[random.IntN(len(palettes)-1)]
	}
	weights := map[[2]int]*big.Rat{}
	join := func(x, y int) {
		weight := rat(palette[random.IntN(len(palette))])
		for range copies {
			x, y = (x+size)%n, (y+size)%n
			weights[[2]int{x, y}] = weight
			if reversible {
				weights[[2]int{y, x}] = weight
			}
		}
	}
	for x := range size {
		join(x, (x+1)%n)
	}
	for range random.IntN(size * n / 2) {
		join(random.IntN(n), random.IntN(n))
	}
	turn := make([]int32, n)
	for x := range turn {
		turn[x] = int32((x + size) % n)
	}
	return fromWeights(t, n, func(x, y int) *big.Rat { return weights[[2]int{x, y}] }, turn)
}

// bruteForce returns Φ by its definition, visiting the sets in Gray code order.
func bruteForce(t testing.TB, m *enumerate.Matrix) *big.Rat {
	pi, err := m.Stationary(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	n, total := m.Len(), big.NewInt(1)
	q := func(x, y int) *big.Rat { return new(big.Rat).Mul(pi.At(x), m.Prob(x, y)) }
	for i := range n * n {
		total.Mul(total, new(big.Rat).Mul(q(i/n, i%n), new(big.Rat).SetInt(total)).Denom())
	}
	whole := make([]*big.Int, n*n)
	for i := range whole {
		whole[i] = new(big.Rat).Mul(q(i/n, i%n), new(big.Rat).SetInt(total)).Num()
	}
	var mass, flow, a, b big.Int
	leastFlow, leastMass := big.NewInt(2), big.NewInt(1)
	inside := make([]bool, n)
	for code := 1; code < 1<<n; code++ {
		x := 0
		for code>>x&1 == 0 {
			x++
		}
		gain, lose := (*big.Int).Add, (*big.Int).Sub
		if inside[x] = !inside[x]; !inside[x] {
			gain, lose = lose, gain
		}
		for y := range n {
			gain(&mass, &mass, whole[x*n+y])
			if y != x && inside[y] {
				lose(&flow, &flow, whole[y*n+x])
			} else if y != x {
				gain(&flow, &flow, whole[x*n+y])
			}
		}
		if mass.Sign() > 0 && a.Lsh(&mass, 1).Cmp(total) <= 0 && a.Mul(&flow, leastMass).Cmp(b.Mul(leastFlow, &mass)) < 0 {
			leastFlow.Set(&flow)
			leastMass.Set(&mass)
		}
	}
	return new(big.Rat).SetFrac(leastFlow, leastMass)
}
