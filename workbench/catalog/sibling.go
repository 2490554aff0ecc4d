package catalog

import (
	"context"
	"slices"
)

// Bare reports whether the spec gives only numbers and switches, and so names a
// chain but nothing to run it on.
func (s Spec) Bare() bool {
	kind, _ := Lookup(s.Chain) // an unknown chain has no flags
	return !slices.ContainsFunc(kind.Params(), func(p Param) bool {
		_, given := s.Flags[p.Name]
		return given && p.Value != "" && !p.Number
	})
}

// Sibling builds a chain to set beside this one. If the spec is bare, it takes the
// flags that it leaves out from this instance, except for those that make it hold.
func (in *Instance) Sibling(ctx context.Context, spec Spec, inputs Inputs) (*Instance, error) {
	kind, err := Lookup(spec.Chain)
	if err != nil {
		return nil, err
	}
	if spec.Bare() {
		for _, p := range kind.params {
			if _, given := spec.Flags[p.Name]; !given {
				spec = spec.With(p.Name, in.Spec.Flags[p.Name])
			}
		}
	}
	return Build(ctx, spec, inputs)
}
