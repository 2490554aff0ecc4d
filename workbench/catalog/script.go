package catalog

import (
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/script"
	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/quantity"
)

var (
	scriptParam      = Param{Name: "script", Value: "FILE", Usage: "the chain, in Starlark"}
	scriptParamParam = Param{Name: "param", Value: "NAME=VALUE,…", Usage: "exact values for the script's parameters"}
)

// maxPrinted is how many of a script's printed lines become notes.
const maxPrinted = 20

var scriptChain = Kind{
	Name:    "script",
	Summary: "your own rule, in Starlark",
	Rule: `The script defines states(), which lists the states, and step(state), which returns the
next one. A step chooses by pick(n), pick(list), flip(p) and choose(weights), and 1/3 is
an exact fraction. It may read param("name", default) and graph.n, graph.edges and
graph.neighbours[v], list by permutations, subsets, combinations and tuples, and state
its law as weight(state). For example:

    n = param("n", 4)
    def states():
        return range(n + 1)
    def step(k):
        return k - 1 if flip(k / n) else k + 1`,
	Source:  "your script",
	Example: "--script docs/examples/top-to-random.star --param n=4",
	params:  slices.Concat([]Param{scriptParam, scriptParamParam}, graphParams),
	build:   buildScript,
}

func buildScript(b *builder) (chain.Chain, error) {
	name, err := b.text(scriptParam)
	if err != nil {
		return nil, err
	}
	in := script.Inputs{Print: func(line string) {
		if len(b.Notes) < maxPrinted {
			b.Notes = append(b.Notes, fmt.Sprintf("%s printed: %.1000s", name, line))
		}
	}}
	if in.Params, err = scriptValues(b.Spec.Flags[scriptParamParam.Name]); err != nil {
		return nil, err
	}
	if b.has(graphParam) {
		if in.Graph, err = b.graph(); err != nil {
			return nil, err
		}
	}
	file, err := format.Open(name, b.inputs.Stdin)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	source, err := io.ReadAll(io.LimitReader(file, script.MaxSource+1))
	if err != nil {
		return nil, err
	}
	c, params, err := script.New(b.ctx, name, source, in)
	if errors.Is(err, script.ErrNoGraph) {
		return nil, fmt.Errorf("%w; give --graph", err)
	}
	for param, value := range params {
		if _, taken := b.Numbers[param]; !taken {
			b.Numbers[param] = value
		}
	}
	return c, err
}

// scriptValues reads "n=4,p=1/3".
func scriptValues(text string) (map[string]*big.Rat, error) {
	values := map[string]*big.Rat{}
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
		name, number, ok := strings.Cut(item, "=")
		if name = strings.TrimSpace(name); !ok || values[name] != nil {
			return nil, fmt.Errorf("--param: cannot read %q; give each parameter once, as in n=4,p=1/3", item)
		}
		value, err := quantity.ParseRat(number)
		if err != nil {
			return nil, fmt.Errorf("--param %s: %w", name, err)
		}
		values[name] = value
	}
	return values, nil
}
