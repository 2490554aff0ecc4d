package script

import (
	"math/bits"
	"unsafe"
	"weak"

	"go.starlark.net/starlark"

	"github.com/oddwalk/oddwalk/internal/work"
)

// The approximate sizes of Starlark's values, in bytes.
const (
	itemBytes   = 16  // an item of a list or tuple
	headerBytes = 40  // a list, tuple, string or number, apart from its contents
	tableBytes  = 512 // a set or dict of up to smallTable entries
	entryBytes  = 112 // an entry of a larger one
	smallTable  = 8
)

// maxNesting bounds the depth of a value that is hashed, printed or frozen.
const maxNesting = 10_000

var errNesting = work.Limitf("a value contains itself, or is nested more than %d deep", maxNesting)

// sizeOf returns the memory of a value, without that of the values inside it.
func sizeOf(v starlark.Value) int {
	switch v := v.(type) {
	case *starlark.List:
		return headerBytes + itemBytes*v.Len()
	case starlark.Tuple:
		return headerBytes + itemBytes*len(v)
	case starlark.Int:
		if _, fits := v.Int64(); fits {
			return 0
		}
		return headerBytes + 8*words(v)
	case fraction:
		return 2*headerBytes + 8*words(v)
	case starlark.String, starlark.Bytes:
		return itemBytes + starlark.Len(v)
	case *set:
		if v.general == nil {
			return 2*headerBytes + itemBytes
		}
		return sizeOf(v.general)
	case *starlark.Set, *starlark.Dict:
		if n := starlark.Len(v); n > smallTable {
			return tableBytes + entryBytes*n
		}
		return tableBytes
	case *closure:
		return 2*headerBytes + itemBytes*(len(v.defaults)+2*len(v.captured))
	}
	return 0
}

// follow returns the test of whether a value has not yet been collected, or nil if the
// value has no address to follow.
func follow(v starlark.Value) func() bool {
	switch v := v.(type) {
	case *starlark.List:
		return followPointer(v)
	case *set:
		return followPointer(v)
	case *starlark.Set:
		return followPointer(v)
	case *starlark.Dict:
		return followPointer(v)
	case *closure:
		return followPointer(v)
	case fraction:
		return followPointer(v.Rat)
	case starlark.Tuple:
		if len(v) > 0 {
			return followPointer(&v[0])
		}
	case starlark.String:
		if len(v) > 0 {
			return followPointer(unsafe.StringData(string(v)))
		}
	}
	return nil
}

func followPointer[T any](p *T) func() bool {
	pointer := weak.Make(p)
	return func() bool { return pointer.Value() != nil }
}

// bitLength returns the bits of an int, or of a fraction's two parts. It is 0 for any other value.
func bitLength(v starlark.Value) int {
	switch v := v.(type) {
	case starlark.Int:
		if n, fits := v.Int64(); fits {
			return bits.Len64(uint64(max(n, -n)))
		}
		return v.BigInt().BitLen()
	case fraction:
		return v.Num().BitLen() + v.Denom().BitLen()
	}
	return 0
}

// words returns the length of a number in words of 64 bits, and at least 1.
func words(v starlark.Value) int { return bitLength(v)/64 + 1 }

// productWork is the work of multiplying or dividing numbers of so many words.
func productWork(a, b int) int { return a + b + a*b/8 }

// length returns the number of items that iterating over a value gives, or 0 if it cannot be done.
func length(v starlark.Value) int {
	iterable, ok := v.(starlark.Iterable)
	if !ok {
		return 0
	}
	n := starlark.Len(v)
	if n < 0 {
		n = 0
		for range starlark.Elements(iterable) {
			n++
		}
	}
	return n
}

// spendOnKey counts the work of hashing a key and comparing it with an equal one.
func (m *meter) spendOnKey(key starlark.Value, depth int) error {
	switch key := key.(type) {
	case starlark.Int, fraction:
		n := words(key)
		return m.spend(productWork(n, n))
	case starlark.String, starlark.Bytes:
		return m.spend(2 + starlark.Len(key)/itemBytes)
	case starlark.Tuple:
		if depth > maxNesting {
			return errNesting
		}
		for _, item := range key {
			if err := m.spendOnKey(item, depth+1); err != nil {
				return err
			}
		}
	}
	return m.spend(2)
}

// spendOnKeys is spendOnKey for each item of a collection. A list among them can only be
// a key with its value.
func (m *meter) spendOnKeys(collection starlark.Value) error {
	iterable, ok := collection.(starlark.Iterable)
	if !ok {
		return nil
	}
	items := iterable.Iterate()
	defer items.Done()
	var key starlark.Value
	for items.Next(&key) {
		if pair, ok := key.(*starlark.List); ok && pair.Len() > 0 {
			key = pair.Index(0)
		}
		if err := m.spendOnKey(key, 0); err != nil {
			return err
		}
	}
	return nil
}

// parts returns the values directly inside a collection.
func parts(v starlark.Value) []starlark.Value {
	var all []starlark.Value
	switch v := v.(type) {
	case starlark.Tuple:
		return v
	case *starlark.List, *set:
		return collect(v.(starlark.Iterable))
	case *starlark.Dict:
		for key, value := range v.Entries() {
			all = append(all, key, value)
		}
	}
	return all
}

// textLength returns about the length of a value's text, and counts the work of writing it.
// Values can share their parts, so the text can be far larger than they are.
func (m *meter) textLength(v starlark.Value, depth int) (int, error) {
	const punctuation, digitsPerWord = 4, 20
	switch v := v.(type) {
	case starlark.Int, fraction:
		n := words(v)
		return digitsPerWord * n, m.spend(digitsPerWord + productWork(n, n))
	case starlark.String, starlark.Bytes:
		n := punctuation + starlark.Len(v)
		return n, m.spend(n)
	case starlark.Tuple, *starlark.List, *set, *starlark.Dict:
		if depth > maxNesting {
			return 0, errNesting
		}
		total := punctuation
		for _, part := range parts(v) {
			n, err := m.textLength(part, depth+1)
			if err != nil {
				return 0, err
			}
			total += n
		}
		if err := m.reserve(total, 1); err != nil {
			return 0, err
		}
		return total, m.spend(digitsPerWord + depth) // Starlark searches the path for a cycle
	}
	n := len(v.String())
	return n, m.spend(digitsPerWord + n)
}

// spendOnFreezing counts the work of freezing a value. Starlark visits a mutable value
// once, but a tuple each time that it is met.
func (m *meter) spendOnFreezing(v starlark.Value, seen map[starlark.Value]bool, depth int) error {
	switch v.(type) {
	case starlark.Tuple:
	case *starlark.List, *set, *starlark.Dict, *closure, metered:
		if seen[v] {
			return m.spend(2)
		}
		seen[v] = true
	default:
		return m.spend(2)
	}
	if depth > maxNesting {
		return errNesting
	}
	inside := parts(v)
	switch v := v.(type) {
	case metered:
		inside = append(inside, v.Receiver())
	case *closure:
		inside = v.held()
	}
	for _, part := range inside {
		if err := m.spendOnFreezing(part, seen, depth+1); err != nil {
			return err
		}
	}
	return m.spend(4)
}
