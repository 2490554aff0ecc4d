package enumerate

import (
	"math/big"
	"testing"

	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/internal/testkit"
)

// By Kolmogorov's criterion, a walk on a cycle is reversible just if the two ways round are equally likely.
func TestAPrimeTellsWhetherACycleIsReversible(t *testing.T) {
	const n = 60
	for _, forward := range []int{0, n/2 - 1, n / 2, n} { // the states that drift forwards, while the others drift back
		rows := make([][]explicit.Entry, n)
		for x := range rows {
			likely, unlikely := (x+1)%n, (x+n-1)%n
			if x >= forward {
				likely, unlikely = unlikely, likely
			}
			rows[x] = []explicit.Entry{{To: likely, Prob: big.NewRat(7, 10)}, {To: unlikely, Prob: big.NewRat(3, 10)}}
		}
		m := testkit.Must(Build(t.Context(), testkit.Must(explicit.Sparse(rows, nil)), Options{}))
		want := forward == n/2
		if got := m.balancesModuloPrime(t.Context()); got != want || m.Reversible != want {
			t.Errorf("with %d states that drift forwards: balanced %v, reversible %v, want %v", forward, got, m.Reversible, want)
		}
	}
}
