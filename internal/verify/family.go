package verify

import (
	"iter"
	"slices"

	"github.com/oddwalk/oddwalk/internal/instance"
)

// A family is a list of instances. No two families share one, so the claims that
// meet an instance all meet it at once.
type family struct {
	name, words string
	// specs yields some named instances, and then all up to a size.
	specs func(size int) iter.Seq[instance.Spec]
}

// spec makes an instance from a chain and the names and values of its flags.
func spec(chain string, flags ...string) instance.Spec {
	s := instance.Spec{Chain: chain, Flags: map[string]string{}}
	for i := 0; i < len(flags); i += 2 {
		s.Flags[flags[i]] = flags[i+1]
	}
	return s
}

// varied returns each instance with each value of a flag. An empty value leaves it out.
func varied(specs []instance.Spec, flag string, values ...string) (all []instance.Spec) {
	for _, s := range specs {
		for i, value := range values {
			if !slices.Contains(values[:i], value) {
				all = append(all, s.With(flag, value))
			}
		}
	}
	return all
}

func one(s instance.Spec) []instance.Spec { return []instance.Spec{s} }

// listed returns a family that is the same at every size.
func listed(name, words string, specs func() []instance.Spec) *family {
	return &family{name, words, func(int) iter.Seq[instance.Spec] { return slices.Values(specs()) }}
}

// sized returns the family of the instances that come from each thing of each size.
func sized[T any](name, words string, named []T, things func(size int) iter.Seq[T], instances func(T) []instance.Spec) *family {
	return &family{name, words, func(size int) iter.Seq[instance.Spec] {
		return func(yield func(instance.Spec) bool) {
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

func when(condition bool, specs []instance.Spec) []instance.Spec {
	if !condition {
		return nil
	}
	return specs
}
