package enumerate

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/fraction"
)

// randomTable returns n states of random bits. Where they have two words, each odd one shares the digest of
// the one before.
func randomTable(r *rand.Rand, n, width int) *stateTable {
	t := &stateTable{cells: 64 * width, top: 1, mask: 1, width: width, words: make([]uint64, n*width)}
	for i := range t.words {
		t.words[i] = r.Uint64()
	}
	for x := 1; x < n && width == 2; x += 2 {
		t.key(x)[1] += digestOf(t.key(x-1)) - digestOf(t.key(x))
	}
	return t
}

// moveBetween returns the move from state x to state y.
func moveBetween(t *stateTable, x, y int) chain.Move {
	move := chain.Move(t.unpack(x, nil))
	for i := range move {
		move[i].Value = -1
	}
	return append(move, t.unpack(y, nil)...)
}

func TestTheFinderFindsListedStatesAndNoOthers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{2, 50, cachedStates + 6} {
		for width := 1; width <= 3; width++ {
			all := randomTable(r, n, width)
			listed := *all
			listed.words = all.words[:(n-1)*width]
			if twin := listed.index(); twin >= 0 {
				t.Fatalf("state %d is said to be listed twice", twin)
			}
			f := newFinder(&listed)
			for range 3 { // the later rounds meet the guesses of the earlier
				f.begin(0)
				var want []successor
				for y := range n - 1 {
					f.follow(moveBetween(all, 0, y), fraction.Code(y))
					want = append(want, successor{int32(y), fraction.Code(y)})
				}
				f.lookUp()
				if f.strayed || !slices.Equal(f.found, want) {
					t.Fatalf("%d states of %d words: strayed %v, found %v", n, width, f.strayed, f.found)
				}
			}
			for _, move := range []chain.Move{moveBetween(all, 0, n-1), {{Cell: 0, Value: 2}}, {{Cell: 64 * width}}} {
				f.strayed = false
				f.follow(move, fraction.One)
				f.lookUp()
				if !f.strayed {
					t.Errorf("%d states of %d words: the move %v is said to stay among them", n, width, move)
				}
			}
		}
	}
}
