package coupling_test

import (
	"errors"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/paths/coupling"
)

// randomCirculant steps up to reach states on, with weights of up to so many bits.
func randomCirculant(t *testing.T, n, reach, bits int) *coupling.Problem {
	t.Helper()
	random, rows := rand.New(rand.NewPCG(1, 2)), make([][]explicit.Entry, n)
	for x := range rows {
		total := new(big.Rat)
		for k := range reach {
			weight := big.NewRat(1+random.Int64N(1<<bits), 1)
			rows[x] = append(rows[x], explicit.Entry{To: (x + k + 1) % n, Prob: weight})
			total.Add(total, weight)
		}
		for _, e := range rows[x] {
			e.Prob.Quo(e.Prob, total)
		}
	}
	c, err := explicit.Sparse(rows, nil)
	if err != nil {
		t.Fatal(err)
	}
	m := chaintest.Matrix(t, c)
	p, err := coupling.New(t.Context(), m, coupling.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestLongFractionsLowerTheLimitOnThePairChain(t *testing.T) {
	_, err := randomCirculant(t, 1000, 10, 56).PairChain(t.Context())
	if !errors.Is(err, chain.ErrLimit) || !strings.Contains(err.Error(), "transitions") {
		t.Errorf("got the error %v", err)
	}
}
