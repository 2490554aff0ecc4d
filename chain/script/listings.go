package script

import (
	"fmt"
	"slices"

	"go.starlark.net/starlark"

	"github.com/oddwalk/oddwalk/internal/work"
)

// maxItems bounds the total length of the tuples in one listing.
const maxItems = 16 * maxStates

var errTooMany = work.Limitf("there are too many: a script may list at most %d states, with %d items in all", maxStates, maxItems)

func elements(v starlark.Value) (starlark.Tuple, error) {
	iterable, ok := v.(starlark.Iterable)
	if !ok {
		return nil, fmt.Errorf("want a list, not a %s", v.Type())
	}
	if starlark.Len(v) > maxStates {
		return nil, errTooMany
	}
	return slices.Collect(starlark.Elements(iterable)), nil
}

// A pattern says which sequences of places in a list of n items are wanted.
type pattern struct {
	shortest, longest int
	// follows reports whether place i may follow the places chosen so far.
	follows func(chosen []int, i int) bool
}

// sequences lists, in lexicographic order, the tuples of items that fit a pattern.
// It counts them first, so that a refusal costs no memory.
func sequences(list starlark.Value, shape func(n int) pattern) (starlark.Value, error) {
	items, err := elements(list)
	if err != nil {
		return nil, err
	}
	p := shape(len(items))
	count, size, visits := 0, 0, 0
	var extend func(chosen []int, emit func([]int)) bool
	extend = func(chosen []int, emit func([]int)) bool {
		if len(chosen) >= p.shortest {
			emit(chosen)
		}
		for i := 0; i < len(items) && len(chosen) < p.longest; i++ {
			if visits++; count > maxStates || size > maxItems || visits > maxItems || p.follows(chosen, i) && !extend(append(chosen, i), emit) {
				return false
			}
		}
		return true
	}
	if p.longest > 1<<10 || !extend(make([]int, 0, p.longest), func(chosen []int) { count, size = count+1, size+len(chosen) }) {
		return nil, errTooMany
	}
	all := make([]starlark.Value, 0, count)
	count, size, visits = 0, 0, 0
	extend(make([]int, 0, p.longest), func(chosen []int) {
		tuple := make(starlark.Tuple, len(chosen))
		for k, i := range chosen {
			tuple[k] = items[i]
		}
		all = append(all, tuple)
	})
	return starlark.NewList(all), nil
}

func ascending(chosen []int, i int) bool { return len(chosen) == 0 || chosen[len(chosen)-1] < i }

func permutations(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	return sequences(args[0], func(n int) pattern {
		return pattern{n, n, func(chosen []int, i int) bool { return !slices.Contains(chosen, i) }}
	})
}

func subsets(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	return sequences(args[0], func(n int) pattern { return pattern{0, n, ascending} })
}

func combinations(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	return ofLength(args, func(n, k int, chosen []int, i int) bool { return ascending(chosen, i) && n-i >= k-len(chosen) })
}

func tuples(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	return ofLength(args, func(int, int, []int, int) bool { return true })
}

func ofLength(args starlark.Tuple, follows func(n, k int, chosen []int, i int) bool) (starlark.Value, error) {
	k, err := starlark.AsInt32(args[1])
	if err != nil || k < 0 {
		return nil, fmt.Errorf("%v is not a length", args[1])
	}
	return sequences(args[0], func(n int) pattern {
		return pattern{k, k, func(chosen []int, i int) bool { return follows(n, k, chosen, i) }}
	})
}
