package script

import "go.starlark.net/starlark"

// An arena holds the first few lists, tuples and sets that a step makes. Nothing that a step
// makes outlives it, since all else is frozen and its result is looked up or copied. So the next
// step can use the same memory, and most steps allocate nothing.
//
// A nil arena, and one that is full, give new memory.
type arena struct {
	items [1024]starlark.Value
	lists [64]starlark.List
	sets  [64]set

	usedItems, usedLists, usedSets int
}

// reset frees all, and leaves nothing behind that would count as memory in use.
func (a *arena) reset() {
	clear(a.items[:a.usedItems])
	clear(a.lists[:a.usedLists])
	a.usedItems = 0
	a.usedLists = 0
	a.usedSets = 0
}

func (a *arena) newItems(n int) []starlark.Value {
	if a == nil || n > len(a.items)-a.usedItems {
		return make([]starlark.Value, n)
	}
	a.usedItems += n
	return a.items[a.usedItems-n : a.usedItems : a.usedItems]
}

// joined returns the items of two slices in a new one.
func (a *arena) joined(first, second []starlark.Value) []starlark.Value {
	items := a.newItems(len(first) + len(second))
	copy(items, first)
	if len(second) > 0 {
		copy(items[len(first):], second)
	}
	return items
}

func (a *arena) list(items []starlark.Value) *starlark.List {
	if a == nil || a.usedLists == len(a.lists) {
		return starlark.NewList(items)
	}
	list := &a.lists[a.usedLists]
	a.usedLists++
	*list = *starlark.NewList(items)
	return list
}

func (a *arena) emptySet() *set {
	if a == nil || a.usedSets == len(a.sets) {
		return new(set)
	}
	s := &a.sets[a.usedSets]
	a.usedSets++
	*s = set{}
	return s
}
