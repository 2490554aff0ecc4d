package memo_test

import (
	"context"
	"errors"
	"testing"

	"github.com/oddwalk/oddwalk/internal/memo"
)

func TestOnlyWhatAContextCutShortIsComputedAgain(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for name, c := range map[string]struct {
		ctx   context.Context
		err   error
		calls int
	}{
		"a result":                {t.Context(), nil, 1},
		"a failure":               {t.Context(), errors.New("no"), 1},
		"a deadline":              {t.Context(), context.DeadlineExceeded, 2},
		"a result that came late": {ended, nil, 2},
	} {
		var results memo.Map[string, int]
		calls := 0
		for range 2 {
			got, err := results.At("key").GetWithin(c.ctx, func() (int, error) {
				calls++
				return calls, c.err
			})
			if got != calls || !errors.Is(err, c.err) {
				t.Errorf("%s: got %d and %v after %d calls", name, got, err, calls)
			}
		}
		remembered := results.At("key").Known() != 0
		if calls != c.calls || remembered != (c.calls == 1) || results.At("other").Known() != 0 {
			t.Errorf("%s: %d calls, and remembered is %v", name, calls, remembered)
		}
	}
}
