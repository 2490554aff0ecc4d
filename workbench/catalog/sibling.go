package catalog

import (
	"context"
	"slices"
)

// Bare reports whether the spec gives only numbers, switches and a script, and so names a
// chain but nothing to run it on.
func (s Spec) Bare() bool {
	kind, _ := Lookup(s.Chain) // an unknown chain has no flags
	return !slices.ContainsFunc(kind.Params(), func(p Param) bool {
		_, given := s.Flags[p.Name]
		return given && p.Value != "" && !p.Number && !isOfScript(p)
	})
}

func isOfScript(p Param) bool { return p.Name == scriptParam.Name || p.Name == scriptParamParam.Name }

// Sibling builds a chain to set beside this one. If the spec is bare, it takes the
// flags that it leaves out from this instance, except for those that make it hold
// and the parameters of another script.
func (in *Instance) Sibling(ctx context.Context, spec Spec, inputs Inputs) (*Instance, error) {
	kind, err := Lookup(spec.Chain)
	if err != nil {
		return nil, err
	}
	if spec.Bare() {
		_, ownScript := spec.Flags[scriptParam.Name]
		for _, p := range kind.params {
			_, given := spec.Flags[p.Name]
			if inherits := !given && (!ownScript || !isOfScript(p)); inherits {
				spec = spec.With(p.Name, in.Spec.Flags[p.Name])
			}
		}
	}
	return Build(ctx, spec, inputs)
}
