package verify

import (
	"context"
	"iter"
	"slices"

	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// A family is a list of instances. No two families of a claim share one. The claims
// that have a family are tried on each of its instances together, and share what they compute.
type family struct {
	name  string
	words string // its instances, for the page of theorems
	// specs yields some named instances, and then all up to a size.
	specs func(size int) iter.Seq[catalog.Spec]
	// build, if set, makes the instances, which the catalogue cannot.
	build func(catalog.Spec) (*catalog.Instance, error)
}

// instance builds one of the family's instances.
func (f *family) instance(ctx context.Context, spec catalog.Spec) (*catalog.Instance, error) {
	if f.build != nil {
		return f.build(spec)
	}
	return catalog.Build(ctx, spec, catalog.Inputs{})
}

// instances returns the families on which the claim is tried.
func (c *Claim) instances() []*family {
	if c.families == nil {
		return everyChain
	}
	return c.families
}

// spec names an instance, from a chain and the names and values of its flags, in turn.
func spec(chain string, flags ...string) catalog.Spec {
	s := catalog.Spec{Chain: chain, Flags: map[string]string{}}
	for i := 0; i < len(flags); i += 2 {
		s.Flags[flags[i]] = flags[i+1]
	}
	return s
}

// varied returns each instance with each distinct value of a flag. An empty value leaves the flag out.
func varied(specs []catalog.Spec, flag string, values ...string) []catalog.Spec {
	var all []catalog.Spec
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

// when returns the instances if the condition is true, and otherwise none.
func when(condition bool, specs []catalog.Spec) []catalog.Spec {
	if !condition {
		return nil
	}
	return specs
}

// fixedFamily returns a family that is the same at every size.
func fixedFamily(name, words string, specs func() []catalog.Spec) *family {
	atAnySize := func(int) iter.Seq[catalog.Spec] { return slices.Values(specs()) }
	return &family{name: name, words: words, specs: atAnySize}
}

// growingFamily returns the family of the instances that are made from inputs, such as graphs:
// first the named inputs, and then all those of each size in turn.
func growingFamily[T any](
	name, words string, named []T, ofSize func(size int) iter.Seq[T], instances func(T) []catalog.Spec,
) *family {
	upTo := func(size int) iter.Seq[catalog.Spec] {
		lists := []iter.Seq[T]{slices.Values(named)}
		for n := 1; n <= size; n++ {
			lists = append(lists, ofSize(n))
		}
		return func(yield func(catalog.Spec) bool) {
			for _, list := range lists {
				for input := range list {
					for _, s := range instances(input) {
						if !yield(s) {
							return
						}
					}
				}
			}
		}
	}
	return &family{name: name, words: words, specs: upTo}
}

// withExamples adds to some families that of the catalogue's example of each chain that they lack.
// So a chain that is added to the catalogue is tried with no more said.
func withExamples(families ...*family) []*family {
	const words = "The standard example of each chain with no other family in this list, but for `script`"
	return append(families, fixedFamily("other chains", words, func() []catalog.Spec {
		covered := map[string]bool{"script": true} // whose example is a file
		for _, f := range families {
			for first := range f.specs(DefaultSize) {
				covered[first.Chain] = true
				break
			}
		}
		var examples []catalog.Spec
		for _, kind := range catalog.Kinds() {
			if !covered[kind.Name] {
				example, _ := catalog.ParseSpec(kind.Name + " " + kind.Example) // building it reports any error
				examples = append(examples, example)
			}
		}
		return examples
	}))
}
