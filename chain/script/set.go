package script

import (
	"errors"
	"math/bits"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// shortSetBound bounds the members of a short set.
const shortSetBound = 64

// A set is a script's set. One of whole numbers below shortSetBound, such as vertices, is
// short: it is held as bits, since Starlark's hash table would take most of the time of a
// step. Any other is Starlark's own. Both keep their members in the order of insertion.
type set struct {
	general *starlark.Set // nil while it is short
	bits    uint64
	order   [shortSetBound]uint8
	frozen  bool
	loops   int32 // that are going through it while it is short, and so forbid changes
}

// asMember returns v as a member of a short set.
func asMember(v starlark.Value) (member uint8, ok bool) {
	n, ok := asShortInt(v)
	return uint8(n), ok && 0 <= n && n < shortSetBound
}

func (s *set) has(member uint8) bool { return s.bits>>member&1 == 1 }

func (s *set) insert(member uint8) {
	if !s.has(member) {
		s.order[bits.OnesCount64(s.bits)] = member
		s.bits |= 1 << member
	}
}

// insertFrom inserts those members of another short set that are in the mask.
func (s *set) insertFrom(other *set, mask uint64) {
	for _, member := range other.order[:other.Len()] {
		if mask>>member&1 == 1 {
			s.insert(member)
		}
	}
}

// shortSetOf returns the set of a collection's items, or nil if it would not be short.
func (a *arena) shortSetOf(collection starlark.Value) *set {
	s := a.emptySet()
	if other, ok := collection.(*set); ok && other.general == nil {
		s.bits, s.order = other.bits, other.order
		return s
	}
	items, ok := collection.(starlark.Indexable)
	if !ok || !isSequence(collection) || items.Len() > shortSetBound {
		return nil
	}
	for i := range items.Len() {
		member, ok := asMember(items.Index(i))
		if !ok {
			return nil
		}
		s.insert(member)
	}
	return s
}

// setOf returns the set of some values that can be hashed.
func setOf(members starlark.Tuple) *set {
	if short := (*arena)(nil).shortSetOf(members); short != nil {
		return short
	}
	general := starlark.NewSet(len(members))
	for _, member := range members {
		_ = general.Insert(member) // it can be hashed
	}
	return &set{general: general}
}

// wrapSet makes a set of one that Starlark's library returned, and passes on any other value.
func wrapSet(v starlark.Value) starlark.Value {
	general, ok := v.(*starlark.Set)
	if !ok {
		return v
	}
	short := new(set)
	for item := range general.Elements() {
		member, ok := asMember(item)
		if !ok {
			return &set{general: general}
		}
		short.insert(member)
	}
	return short
}

// asGeneral returns the set as Starlark's, which for a short one is a copy.
func (s *set) asGeneral() *starlark.Set {
	if s.general != nil {
		return s.general
	}
	general := starlark.NewSet(s.Len())
	for _, member := range s.order[:s.Len()] {
		_ = general.Insert(starlark.MakeInt(int(member))) // an int can be hashed
	}
	if s.frozen {
		general.Freeze()
	}
	return general
}

func (s *set) String() string             { return s.asGeneral().String() }
func (s *set) Type() string               { return "set" }
func (s *set) Truth() starlark.Bool       { return s.Len() > 0 }
func (s *set) Hash() (uint32, error)      { return 0, errors.New("unhashable type: set") }
func (s *set) Iterate() starlark.Iterator { return s.asGeneral().Iterate() }
func (s *set) AttrNames() []string        { return s.asGeneral().AttrNames() }

func (s *set) Len() int {
	if s.general != nil {
		return s.general.Len()
	}
	return bits.OnesCount64(s.bits)
}

func (s *set) Freeze() {
	if s.frozen { // then other threads may be reading it
		return
	}
	s.frozen = true
	if s.general != nil {
		s.general.Freeze()
	}
}

// Attr returns one of Starlark's methods, which may change the set.
func (s *set) Attr(name string) (starlark.Value, error) {
	general := s.asGeneral()
	if s.loops > 0 {
		general.Iterate() // and never done, so that this copy refuses changes too
	} else if !s.frozen {
		s.general = general
	}
	return general.Attr(name)
}

// CompareSameType implements starlark.Comparable.
func (s *set) CompareSameType(op syntax.Token, other starlark.Value, depth int) (bool, error) {
	t := other.(*set)
	if s.general != nil || t.general != nil {
		return s.asGeneral().CompareSameType(op, t.asGeneral(), depth)
	}
	switch s.bits & t.bits {
	case s.bits, t.bits: // one is within the other
		return holds(op, s.Len()-t.Len()), nil
	}
	return op == syntax.NEQ, nil
}

// changeShort does add, discard or remove if the set stays short, and reports whether it did.
func (s *set) changeShort(method string, arg starlark.Value) bool {
	member, ok := asMember(arg)
	switch {
	case !ok || s.general != nil || s.frozen || s.loops > 0:
		return false
	case method == "add":
		s.insert(member)
		return true
	case s.has(member) && (method == "discard" || method == "remove"):
		i := slices.Index(s.order[:], member)
		copy(s.order[i:], s.order[i+1:])
		s.bits &^= 1 << member
		return true
	}
	return method == "discard"
}

// operateOnShortSets returns x op y, or nil unless both are short and op applies to sets.
func (a *arena) operateOnShortSets(op syntax.Token, x, y *set) *set {
	if x.general != nil || y.general != nil {
		return nil
	}
	s := a.emptySet()
	switch op {
	case syntax.PIPE:
		s.bits, s.order = x.bits, x.order
		s.insertFrom(y, ^x.bits)
	case syntax.AMP:
		s.insertFrom(y, x.bits)
	case syntax.MINUS:
		s.insertFrom(x, ^y.bits)
	case syntax.CIRCUMFLEX:
		s.insertFrom(x, ^y.bits)
		s.insertFrom(y, ^x.bits)
	default:
		return nil
	}
	return s
}
