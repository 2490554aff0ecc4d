package catalog

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/script"
	"github.com/oddwalk/oddwalk/docs/examples"
	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/internal/suggest"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench/formula"
)

var (
	scriptParam = Param{
		Name: "script", Value: "FILE",
		Usage: "the chain, in Starlark, or the name of an example from `oddwalk list scripts`",
	}
	scriptParamParam = Param{Name: "param", Value: "NAME=VALUE,…", Usage: "exact values for the script's parameters"}
	lumpedParam      = Param{Name: "lumped", Usage: "take the chain on the values of the script's lump(state)"}
)

// maxPrinted is how many of a script's printed lines become notes.
const maxPrinted = 20

var scriptChain = Kind{
	Name:    "script",
	Summary: "your own rule in Starlark, or a classic chain from `oddwalk list scripts`",
	Rule: `The script defines step(state), which returns the next state, and either states(), which
lists them all, or start(), which gives one. A step chooses by pick(n), pick(list), flip(p)
and choose(weights), and 1/3 is an exact fraction. It may read param("name", default) and
graph.n, graph.edges and graph.neighbours[v], and define weight(state), distance(x, y),
symmetries() and lump(state). For example:

    n = param("n", 4)
    def states():
        return range(n + 1)
    def step(k):
        return k - 1 if flip(k / n) else k + 1`,
	Source:  "your script",
	Example: "--script top-to-random --param n=4",
	params:  slices.Concat([]Param{scriptParam, scriptParamParam, lumpedParam}, graphParams),
	build:   buildScript,
}

func buildScript(b *builder) (chain.Chain, error) {
	name, err := b.text(scriptParam)
	if err != nil {
		return nil, err
	}
	in := script.Inputs{Unlisted: b.inputs.Unlisted && !b.has(lumpedParam)}
	in.Print = func(line string) {
		if len(b.Notes) < maxPrinted {
			b.Notes = append(b.Notes, fmt.Sprintf("%s printed: %.1000s", name, line))
		}
	}
	if b.has(graphParam) {
		if in.Graph, err = b.graph(); err != nil {
			return nil, err
		}
	}
	if in.Params, err = b.scriptValues(); err != nil {
		return nil, err
	}
	in.Varying = maps.Clone(b.Varying)
	in.Trace = b.inputs.Trace
	if _, clashes := in.Varying[hold.Name]; clashes {
		return nil, FlagError("--param: a script's parameter that varies cannot be called hold")
	}
	source, err := scriptSource(name, b.inputs.Stdin)
	if err != nil {
		return nil, err
	}
	s, err := script.New(b.ctx, name, source, in)
	if errors.Is(err, script.ErrNoGraph) {
		return nil, fmt.Errorf("%w; give --graph", err)
	}
	if err != nil {
		return nil, err
	}
	b.recordScript(s)
	if b.has(lumpedParam) {
		return b.lumped(s)
	}
	return s.Chain, nil
}

// recordScript keeps a script's parameters, and notes what a reader of its results must know.
func (b *builder) recordScript(s *script.Script) {
	for param, value := range s.Params {
		if _, taken := b.Numbers[param]; !taken {
			b.Numbers[param] = value
		}
	}
	if s.Reached {
		b.Notes = append(b.Notes, "the states are those that the chain reaches from start()")
	}
	if s.Rounded {
		b.Rounded = true
		b.Notes = append(b.Notes, fmt.Sprintf("exp is rounded to %d digits, so what depends on it is at best numerical",
			quantity.RoundedDigits))
	}
}

// ExampleScript returns one of the scripts that come with the program.
func ExampleScript(name string) (examples.Example, error) {
	example, ok := examples.Lookup(name)
	if ok {
		return example, nil
	}
	var names []string
	for _, example := range examples.All() {
		names = append(names, example.Name)
	}
	return example, suggest.Unknown("example script", name, names)
}

// scriptSource reads the file of a name or, if there is none, the example.
func scriptSource(name string, stdin io.Reader) ([]byte, error) {
	if examples.Meant(name) {
		example, err := ExampleScript(name)
		if err != nil {
			return nil, fmt.Errorf("--script: there is no file %q, and %w", name, err)
		}
		return []byte(example.Source), nil
	}
	return readScript(name, stdin)
}

func readScript(name string, stdin io.Reader) ([]byte, error) {
	file, err := format.Open(name, stdin)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	return io.ReadAll(io.LimitReader(file, script.MaxSource+1))
}

// scriptValues reads --param, as in "n=4,p=1/(max_degree+1)".
func (b *builder) scriptValues() (map[string]*big.Rat, error) {
	values := map[string]*big.Rat{}
	for _, item := range formula.SplitList(b.Spec.Flags[scriptParamParam.Name]) {
		if item == "" {
			continue
		}
		name, text, ok := strings.Cut(item, "=")
		name = strings.TrimSpace(name)
		if !ok || values[name] != nil {
			return nil, fmt.Errorf("--param: cannot read %q; give each parameter once, as in n=4,p=1/3", item)
		}
		value, err := b.evaluate(name, text)
		if err != nil {
			return nil, fmt.Errorf("--param %s: %w", name, err)
		}
		values[name] = value
		if _, taken := b.Numbers[name]; !taken { // for the formulas that follow
			b.Numbers[name] = value
		}
	}
	return values, nil
}
