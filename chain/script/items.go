package script

import (
	"errors"
	"fmt"
	"strings"

	"go.starlark.net/starlark"
)

// This file holds the operations on the items and attributes of a value.

func (m *meter) newList(items []starlark.Value) (starlark.Value, error) {
	list := m.arena.list(items)
	return list, m.allocate(list, headerBytes+itemBytes*len(items))
}

func (m *meter) newTuple(items []starlark.Value) (starlark.Value, error) {
	var tuple starlark.Value = starlark.Tuple(items)
	return tuple, m.allocate(tuple, headerBytes+itemBytes*len(items))
}

// An iterator goes through a collection. For the commonest kinds it allocates nothing.
type iterator struct {
	place, end int // with no collection, the items are the places themselves
	tuple      starlark.Tuple
	short      *set
	general    *generalIterator
}

type generalIterator struct {
	starlark.Iterator
	item starlark.Value
}

func iterate(collection starlark.Value) (iterator, error) {
	switch items := collection.(type) {
	case starlark.Tuple:
		return iterator{tuple: items, end: len(items)}, nil
	case *set:
		if items.general == nil {
			if !items.frozen {
				items.loops++
			}
			return iterator{short: items, end: items.Len()}, nil
		}
	}
	iterable, ok := collection.(starlark.Iterable)
	if !ok {
		return iterator{}, fmt.Errorf("want a list, not a %s", collection.Type())
	}
	return iterator{general: &generalIterator{Iterator: iterable.Iterate()}}, nil
}

// next returns the next item, or nil after the last.
func (it *iterator) next() starlark.Value {
	if it.general != nil && it.general.Next(&it.general.item) {
		return it.general.item
	}
	if it.place >= it.end {
		return nil
	}
	it.place++
	switch {
	case it.tuple != nil:
		return it.tuple[it.place-1]
	case it.short != nil:
		return starlark.MakeInt(int(it.short.order[it.place-1]))
	}
	return starlark.MakeInt(it.place - 1)
}

func (it *iterator) done() {
	if it.general != nil {
		it.general.Done()
	}
	if it.short != nil && !it.short.frozen {
		it.short.loops--
	}
}

// collect returns the items of a collection in a new slice.
func collect(collection starlark.Iterable) []starlark.Value {
	all := make([]starlark.Value, max(0, starlark.Len(collection)))
	switch items := collection.(type) {
	case starlark.Tuple:
		copy(all, items)
	case *starlark.List:
		for i := range all {
			all[i] = items.Index(i)
		}
	default:
		all = all[:0]
		others, _ := iterate(collection) // it is iterable
		for item := others.next(); item != nil; item = others.next() {
			all = append(all, item)
		}
		others.done()
	}
	return all
}

// elements is collect, with its work counted.
func (m *meter) elements(collection starlark.Value) ([]starlark.Value, error) {
	const few = 64
	if tuple, ok := collection.(starlark.Tuple); ok && len(tuple) <= few {
		return m.arena.joined(tuple, nil), m.spend(len(tuple))
	}
	if list, ok := collection.(*starlark.List); ok && list.Len() <= few {
		items := m.arena.newItems(list.Len())
		for i := range items {
			items[i] = list.Index(i)
		}
		return items, m.spend(len(items))
	}
	iterable, ok := collection.(starlark.Iterable)
	if !ok {
		return nil, fmt.Errorf("want a list, not a %s", collection.Type())
	}
	n := length(collection)
	if err := m.reserve(n, itemBytes); err != nil {
		return nil, err
	}
	return collect(iterable), m.spend(2 * n)
}

// placeIn returns the place that an index names in a sequence of n items.
func placeIn(index starlark.Value, n int) (int, error) {
	whole, ok := index.(starlark.Int)
	if !ok {
		return 0, fmt.Errorf("an index must be a whole number, not a %s", index.Type())
	}
	i, fits := whole.Int64()
	if i < 0 {
		i += int64(n)
	}
	if fits && 0 <= i && i < int64(n) {
		return int(i), nil
	}
	return 0, fmt.Errorf("the index %.40s is out of range: the length is %d", index.String(), n)
}

// item returns x[key].
func (m *meter) item(x, key starlark.Value) (starlark.Value, error) {
	switch x := x.(type) {
	case starlark.Tuple:
		i, err := placeIn(key, len(x))
		if err != nil {
			return nil, err
		}
		return x[i], nil
	case *starlark.List:
		i, err := placeIn(key, x.Len())
		if err != nil {
			return nil, err
		}
		return x.Index(i), nil
	case *starlark.Dict:
		value, found, err := m.lookUp(x, key)
		if err == nil && !found {
			err = fmt.Errorf("the key %.80s is not in the dict", key.String())
		}
		return value, err
	case starlark.Indexable:
		i, err := placeIn(key, x.Len())
		if err != nil {
			return nil, err
		}
		return x.Index(i), nil
	}
	return nil, fmt.Errorf("a %s cannot be indexed", x.Type())
}

func (m *meter) lookUp(dict *starlark.Dict, key starlark.Value) (value starlark.Value, found bool, err error) {
	if err := m.spendOnKey(key, 0); err != nil {
		return nil, false, err
	}
	return dict.Get(key)
}

// setItem does x[key] = value.
func (m *meter) setItem(x, key, value starlark.Value) error {
	switch x := x.(type) {
	case *starlark.List:
		i, err := placeIn(key, x.Len())
		if err != nil {
			return err
		}
		return x.SetIndex(i, value)
	case *starlark.Dict:
		if err := m.spendOnKey(key, 0); err != nil {
			return err
		}
		before := sizeOf(x)
		if err := x.SetKey(key, value); err != nil {
			return err
		}
		return m.allocate(x, sizeOf(x)-before)
	}
	return fmt.Errorf("an item of a %s cannot be assigned; change a copy, made by list()", x.Type())
}

// slice returns x[lo:hi:stride], in which any of the three may be None.
func slice(x, lo, hi, stride starlark.Value) (starlark.Value, error) {
	sequence, ok := x.(starlark.Sliceable)
	if !ok {
		return nil, fmt.Errorf("a %s cannot be sliced", x.Type())
	}
	step, ok := asShortInt(stride)
	if stride == starlark.None {
		step = 1
	} else if !ok || step == 0 {
		return nil, errors.New("the step of a slice must be a whole number other than 0")
	}
	// The ends lie from 0 to n, or from −1 to n−1 if the slice runs backwards.
	n := sequence.Len()
	least, most := 0, n
	ends := [2]int{least, most}
	if step < 0 {
		least, most = -1, n-1
		ends = [2]int{most, least}
	}
	for k, given := range [2]starlark.Value{lo, hi} {
		if given == starlark.None {
			continue
		}
		end, ok := asShortInt(given)
		if !ok {
			return nil, fmt.Errorf("a slice cannot begin or end at %.40s", given.String())
		}
		if end < 0 {
			end += n
		}
		ends[k] = min(max(end, least), most)
	}
	if step > 0 {
		ends[1] = max(ends[0], ends[1])
	} else {
		ends[0] = max(ends[0], ends[1])
	}
	if tuple, ok := x.(starlark.Tuple); ok && step == 1 {
		return tuple[ends[0]:ends[1]], nil
	}
	return sequence.Slice(ends[0], ends[1], step), nil
}

// attribute returns x.name.
func attribute(x starlark.Value, name string) (starlark.Value, error) {
	var known []string
	if object, ok := x.(starlark.HasAttrs); ok {
		value, err := object.Attr(name)
		if _, absent := errors.AsType[starlark.NoSuchAttrError](err); !absent && (value != nil || err != nil) {
			return meterMethod(value), err
		}
		known = object.AttrNames()
	}
	if len(known) == 0 {
		return nil, fmt.Errorf("a %s has no .%s", x.Type(), name)
	}
	return nil, fmt.Errorf("a %s has no .%s, but has %s", x.Type(), name, strings.Join(known, ", "))
}

// callMethod returns x.name(arg). The commonest methods are called with no value made of them.
func (m *meter) callMethod(x starlark.Value, name string, arg starlark.Value) (starlark.Value, error) {
	switch x := x.(type) {
	case *starlark.List:
		if name == "append" && x.Append(arg) == nil {
			return starlark.None, m.allocate(x, itemBytes)
		}
	case *set:
		if x.changeShort(name, arg) {
			return starlark.None, nil
		}
	}
	method, err := attribute(x, name)
	if err != nil {
		return nil, err
	}
	return m.invoke(method, starlark.Tuple{arg}, nil)
}
