package frontier

import (
	"errors"
	"math/big"
	"slices"
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/internal/work"
)

func TestAMeterRefusesEarlyOrNotAtAll(t *testing.T) {
	const budget = time.Second
	for _, c := range []struct {
		stages  int
		cost    chain.Budget // of them all
		refused chain.Budget // by when, if it is
	}{
		{1000, 3 * budget / 2, 0},
		{1000, 3 * budget, budget / 2},
		{1000, 100 * budget, budget / 20},
		{1, budget, 0},
		{1, 2 * budget, budget * 101 / 100},
	} {
		m := NewMeter(t.Context(), budget, "it is")
		m.Expect(slices.Repeat([]Stage{{Length: 1}}, c.stages))
		const charges = 100_000
		for i := 1; i <= charges && m.Charge(int(c.cost)/charges); i++ {
			if i%(charges/c.stages) == 0 {
				m.EndStage()
			}
		}
		if refused := errors.Is(m.Err(), work.ErrLimit); refused != (c.refused > 0) || refused && m.spent > int(c.refused) {
			t.Errorf("%+v: %v after %v", c, m.Err(), chain.Budget(m.spent))
		}
	}
}

func TestForecastsTellSumsThatFitFromHopelessOnes(t *testing.T) {
	for _, name := range []string{"grid:6x20", "regular:40,3,1", "gnp:30,1/6,2", "hypercube:4"} {
		g := chaintest.Graph(t, name)
		colour := func(budget chain.Budget) (spent chain.Budget, err error) {
			m := NewMeter(t.Context(), budget, "it is")
			_, err = labelAll(m, g, 4, new(big.Rat), func([]int32) {}).Total()
			return chain.Budget(m.spent), err
		}
		cost, _ := colour(time.Hour)
		if _, err := colour(cost); err != nil {
			t.Errorf("%s, with the budget that it needs: %v", name, err)
		}
		if spent, err := colour(cost / 20); err == nil || spent > cost/20*6/10 {
			t.Errorf("%s, with a budget of %v: %v after %v", name, cost/20, err, spent)
		}
	}
}
