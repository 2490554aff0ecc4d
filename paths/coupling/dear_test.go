package coupling

import (
	"math/big"
	"testing"

	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/fixtures"
)

// Nearly every pair of independent sets has a set between, so only pruning makes the scan cheap.
func TestPruningIsAllowedForInTheCostOfAScan(t *testing.T) {
	c, _ := hardcore.InsertDelete(fixtures.Path(18), big.NewRat(1, 1))
	m := chaintest.Matrix(t, c)
	p, err := New(t.Context(), m, Options{})
	if err != nil {
		t.Fatal(err)
	}
	s := scan{Problem: p}
	for x := range int32(m.Len()) {
		s.leaders = append(s.leaders, x)
	}
	if !s.tooCostly() {
		t.Error("coupling every pair is taken to be cheap")
	}
	if s.prune = true; s.tooCostly() {
		t.Error("coupling few pairs is taken to be dear")
	}
}
