package enumerate_test

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/quantity"
)

func TestASmallLawIsExact(t *testing.T) {
	m := oneWay(t, 20, 5, 1e17, false)
	law, want := testkit.Must(m.StationaryLaw(t.Context())), testkit.Must(m.Stationary(t.Context()))
	if least, exact := law.Least().Rat(); !exact || law.Error != 0 || least.Cmp(want.Min()) != 0 {
		t.Errorf("the least probability is %v, want %v", law.Least(), want.Min())
	}
}

// Two directed cycles, of 3,000 and 4 states, hold at random, and a last state leads to both. In a
// cycle π(x) is in proportion to the mean stay at x, which here is up to 10⁴⁰⁰.
func TestALargeLawIsCertified(t *testing.T) {
	const long, short = 3000, 4
	rng := rand.New(rand.NewPCG(1, 2))
	one := big.NewRat(1, 1)
	var rows [][]explicit.Entry
	var want []*big.Rat
	for _, size := range []int{long, short} {
		first := len(rows)
		var stays []*big.Rat
		for k := range size {
			stay := big.NewRat(2+rng.Int64N(20), 1)
			if k == 1 {
				stay.SetString("1e400")
			}
			leave := new(big.Rat).Inv(stay)
			rows = append(rows, []explicit.Entry{
				{To: first + (k+1)%size, Prob: leave}, {To: first + k, Prob: new(big.Rat).Sub(one, leave)},
			})
			stays = append(stays, stay)
		}
		for _, p := range chain.NewWeights(stays).Probabilities() {
			want = append(want, new(big.Rat).Mul(p, big.NewRat(int64(size), long+short)))
		}
	}
	rows = append(rows, []explicit.Entry{{To: 0, Prob: big.NewRat(1, 2)}, {To: long, Prob: big.NewRat(1, 2)}})
	m := testkit.Must(enumerate.Build(t.Context(), testkit.Must(explicit.Sparse(rows, nil)), enumerate.Options{}))
	law := testkit.Must(m.StationaryLaw(t.Context()))
	if law.Status != quantity.Certified || law.Error > 1e-10 || law.Least().Status() != quantity.Exact {
		t.Fatalf("the law is %v to %g, and its least entry is %v", law.Status, law.Error, law.Least())
	}
	for _, x := range []int{0, 1, 2, 3, 1500, long - 1, long, long + 1, long + 2} {
		if q := law.Quantity(x); q.Lower().Cmp(want[x]) > 0 || q.Upper().Cmp(want[x]) < 0 {
			t.Fatalf("π(%d) = %v, want %v", x, q, quantity.Rat(want[x]).Decimal(17))
		}
	}
}
