package script

import (
	"errors"
	"slices"

	"go.starlark.net/starlark"

	"github.com/oddwalk/oddwalk/internal/work"
)

// The limits on one listing: the total length of its tuples, and the length of one.
const (
	maxItems       = 16 * MaxStates
	maxTupleLength = 1 << 10
)

var errTooMany = work.Limitf("there are too many: a script may list at most %d states, with %d items in all",
	MaxStates, maxItems)

// A pattern says which sequences of places in a list are wanted.
type pattern struct {
	shortest, longest int
	// follows reports whether place i may follow the places chosen so far.
	follows func(chosen []int, i int) bool
}

// each visits, in lexicographic order, the sequences of places below n that fit the pattern.
// It returns the number of places that it tried, and stops at the first error.
func (p pattern) each(n int, visit func(places []int) error) (tried int, err error) {
	var extend func(chosen []int) error
	extend = func(chosen []int) error {
		if len(chosen) >= p.shortest {
			if err := visit(chosen); err != nil {
				return err
			}
		}
		if len(chosen) == p.longest {
			return nil
		}
		tried += n
		if tried > maxItems {
			return errTooMany
		}
		for i := range n {
			if !p.follows(chosen, i) {
				continue
			}
			if err := extend(append(chosen, i)); err != nil {
				return err
			}
		}
		return nil
	}
	err = extend(make([]int, 0, p.longest))
	return tried, err
}

// listing returns the tuples of a collection's items that fit a pattern. It counts them
// first, so that a refusal costs no memory.
func (m *meter) listing(collection starlark.Value, p pattern) (starlark.Value, error) {
	if p.longest > maxTupleLength || length(collection) > MaxStates {
		return nil, errTooMany
	}
	items, err := m.elements(collection)
	if err != nil {
		return nil, err
	}
	count, size := 0, 0
	tried, err := p.each(len(items), func(places []int) error {
		count++
		size += len(places)
		if count > MaxStates || size > maxItems {
			return errTooMany
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := m.spend(2 * tried); err != nil {
		return nil, err
	}
	all := make([]starlark.Value, 0, count)
	_, err = p.each(len(items), func(places []int) error {
		tuple := make(starlark.Tuple, len(places))
		for k, i := range places {
			tuple[k] = items[i]
		}
		all = append(all, tuple)
		return m.count(all[len(all)-1])
	})
	return m.counted(starlark.NewList(all), err)
}

func ascending(chosen []int, i int) bool { return len(chosen) == 0 || chosen[len(chosen)-1] < i }

func permutations(m *meter, items starlark.Value) (starlark.Value, error) {
	n := length(items)
	unused := func(chosen []int, i int) bool { return !slices.Contains(chosen, i) }
	return m.listing(items, pattern{shortest: n, longest: n, follows: unused})
}

func subsets(m *meter, items starlark.Value) (starlark.Value, error) {
	return m.listing(items, pattern{longest: length(items), follows: ascending})
}

func combinations(m *meter, items, size starlark.Value) (starlark.Value, error) {
	k, err := tupleLength(size)
	if err != nil {
		return nil, err
	}
	n := length(items)
	leavesEnough := func(chosen []int, i int) bool { return ascending(chosen, i) && n-i >= k-len(chosen) }
	return m.listing(items, pattern{shortest: k, longest: k, follows: leavesEnough})
}

func tuples(m *meter, items, size starlark.Value) (starlark.Value, error) {
	k, err := tupleLength(size)
	if err != nil {
		return nil, err
	}
	always := func([]int, int) bool { return true }
	return m.listing(items, pattern{shortest: k, longest: k, follows: always})
}

func tupleLength(v starlark.Value) (int, error) {
	k, ok := v.(starlark.Int)
	if !ok || k.Sign() < 0 {
		return 0, errors.New("the length must be a whole number, at least 0")
	}
	return int(min(k.Float(), maxTupleLength+1)), nil
}
