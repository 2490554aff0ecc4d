package nulltest

import (
	"math/big"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/quantity"
)

// This file has the statistics of graphs and digraphs.

// triangles turns each edge towards its end of greater degree, which leaves each vertex at most
// √(2m) of the m edges. It finds each triangle once, from its vertex of least degree.
func triangles(of shape) *measure {
	n := len(of.rows)
	m := &measure{label: "triangles", cost: chain.Budget(20 * (of.total + n))}
	if of.directed {
		m.label = "triangles, without directions"
	}
	return counting(m, func() func(chain.State) int {
		later := make([][]int32, n)
		marked := make([]bool, n)
		return func(s chain.State) (count int) {
			for v := range later {
				later[v] = later[v][:0]
			}
			for _, e := range s {
				u, v := e.Cell/n, e.Cell%n
				if u > v {
					u, v = v, u
					if s.At(u*n+v) != 0 { // the reverse arc stands for both
						continue
					}
				}
				if of.rows[u]+of.cols[u] > of.rows[v]+of.cols[v] {
					u, v = v, u
				}
				later[u] = append(later[u], int32(v))
			}
			for _, neighbours := range later {
				for _, v := range neighbours {
					marked[v] = true
				}
				for _, v := range neighbours {
					for _, w := range later[v] {
						if marked[w] {
							count++
						}
					}
				}
				for _, v := range neighbours {
					marked[v] = false
				}
			}
			return count
		}
	})
}

// assortativity is the correlation of x and y over the M arcs, where x is the out-degree of the
// tail and y the in-degree of the head, and an edge is an arc each way. The degrees fix everything
// in it but Σ x·y, which is the score.
func assortativity(of shape) *measure {
	n := len(of.rows)
	m := &measure{label: "assortativity", cost: chain.Budget(5 * of.total)}
	arcs := quantity.Int(of.total)
	// moments returns Σ x and M·Σ x² − (Σ x)², in which a vertex of degree d counts d times.
	moments := func(degrees []int) (sum, spread quantity.Quantity) {
		cubes := new(big.Int)
		for _, d := range degrees {
			cube := big.NewInt(int64(d * d))
			cubes.Add(cubes, cube.Mul(cube, big.NewInt(int64(d))))
		}
		sum = quantity.Int(sumOfSquares(degrees))
		return sum, arcs.Mul(quantity.BigInt(cubes)).Sub(sum.Mul(sum))
	}
	sumX, spreadX := moments(of.rows)
	sumY, spreadY := moments(of.cols)
	scale := spreadX.Mul(spreadY).Sqrt()
	m.value = func(score quantity.Quantity) quantity.Quantity { return arcs.Mul(score).Sub(sumX.Mul(sumY)).Div(scale) }
	if quantity.Equal(scale, quantity.Int(0)) == quantity.True {
		m.constant = "the degrees at an end of the edges do not vary, so they have no correlation"
		m.value = func(quantity.Quantity) quantity.Quantity { return quantity.Null(m.constant) }
	}
	ways := 2
	if of.directed {
		ways = 1
	}
	return counting(m, func() func(chain.State) int {
		return func(s chain.State) (sum int) {
			for _, e := range s {
				sum += of.rows[e.Cell/n] * of.cols[e.Cell%n]
			}
			return ways * sum
		}
	})
}
