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

var (
	walksParam = Param{Name: "walks", Value: "FILE", Usage: "a .star file with odd_walk(x), for the scheme given"}
	pathsParam = Param{Name: "paths", Value: "FILE", Usage: "a .star file with path(x, y), for the scheme given"}
)

// GivesRoutes reports whether a parameter gives an instance a [RouteScript], and leaves its chain as it is.
func (p Param) GivesRoutes() bool { return p.Name == walksParam.Name || p.Name == pathsParam.Name }

func (b *builder) readRouteScripts() (err error) {
	if b.has(walksParam) {
		if b.WalkScript, err = ReadRouteScript(b.Spec.Flags[walksParam.Name]); err != nil {
			return FlagError("--walks: " + err.Error())
		}
	}
	if b.has(pathsParam) {
		if b.PathScript, err = ReadRouteScript(b.Spec.Flags[pathsParam.Name]); err != nil {
			return FlagError("--paths: " + err.Error())
		}
	}
	return nil
}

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
// of an instance. The script can read the instance's graph, and its numbers as parameters. It is
// an error for there to be no script.
func (r *RouteScript) Scheme(
	ctx context.Context, in *Instance, m *enumerate.Matrix, closed bool,
) (paths.Scheme, error) {
	switch {
	case r == nil && closed:
		return paths.Scheme{}, FlagError("the scheme given needs --walks FILE.star")
	case r == nil:
		return paths.Scheme{}, FlagError("the scheme given needs --paths FILE.star")
	}
	inputs := script.Inputs{Params: in.Numbers, Varying: in.Varying}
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
