package verify

import (
	"iter"
	"slices"

	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// A family is a list of instances. No two families share one, so the claims that
// meet an instance all meet it at once.
type family struct {
	name, words string
	// specs yields some named instances, and then all up to a size.
	specs func(size int) iter.Seq[catalog.Spec]
}

// spec makes an instance from a chain and the names and values of its flags.
func spec(chain string, flags ...string) catalog.Spec {
	s := catalog.Spec{Chain: chain, Flags: map[string]string{}}
	for i := 0; i < len(flags); i += 2 {
		s.Flags[flags[i]] = flags[i+1]
	}
	return s
}

// varied returns each instance with each value of a flag. An empty value leaves it out.
func varied(specs []catalog.Spec, flag string, values ...string) (all []catalog.Spec) {
	for _, s := range specs {
		for i, value := range values {
			if !slices.Contains(values[:i], value) {
				all = append(all, s.With(flag, value))
			}
		}
	}
	return all
}

func one(s catalog.Spec) []catalog.Spec { return []catalog.Spec{s} }

// listed returns a family that is the same at every size.
func listed(name, words string, specs func() []catalog.Spec) *family {
	return &family{name, words, func(int) iter.Seq[catalog.Spec] { return slices.Values(specs()) }}
}

// sized returns the family of the instances that come from each thing of each size.
func sized[T any](name, words string, named []T, things func(size int) iter.Seq[T], instances func(T) []catalog.Spec) *family {
	return &family{name, words, func(size int) iter.Seq[catalog.Spec] {
		return func(yield func(catalog.Spec) bool) {
			lists := []iter.Seq[T]{slices.Values(named)}
			for n := 1; n <= size; n++ {
				lists = append(lists, things(n))
			}
			for _, list := range lists {
				for thing := range list {
					for _, s := range instances(thing) {
						if !yield(s) {
							return
						}
					}
				}
			}
		}
	}}
}

func when(condition bool, specs []catalog.Spec) []catalog.Spec {
	if !condition {
		return nil
	}
	return specs
}
