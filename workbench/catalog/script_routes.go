package catalog

import (
	"context"
	"fmt"
	"strings"

	"github.com/oddwalk/oddwalk/chain/script"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/paths"
)

// GivenScheme is the name of the scheme that a [RouteScript] gives.
const GivenScheme = "given"

// A RouteScript defines odd_walk(x) or path(x, y), for any chain.
type RouteScript struct {
	Name   string
	Source []byte
}

// IsScript reports whether a file's name says that it holds a script.
func IsScript(name string) bool { return strings.HasSuffix(strings.ToLower(name), ".star") }

// ReadRouteScript reads one from a file.
func ReadRouteScript(name string) (*RouteScript, error) {
	if !IsScript(name) {
		return nil, fmt.Errorf("%s is not a script, whose name ends in .star", name)
	}
	source, err := readScript(name, nil)
	return &RouteScript{name, source}, err
}

// Scheme returns the script's odd walks, if closed is set, or else its paths, through the matrix
// of an instance. The script can read the instance's graph, and its numbers as parameters.
func (r *RouteScript) Scheme(ctx context.Context, in *Instance, m *enumerate.Matrix, closed bool) (paths.Scheme, error) {
	inputs := script.Inputs{Params: in.Numbers}
	if in.Graph != nil {
		inputs.Graph = in.Graph
	}
	states := script.States{Chain: m.Chain, Count: m.Len(), State: m.State}
	routes, err := script.NewRoutes(ctx, r.Name, r.Source, inputs, closed, states)
	if err != nil {
		return paths.Scheme{}, err
	}
	return paths.NewFallibleScheme(GivenScheme, routes.NewRouter), nil
}
