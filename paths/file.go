package paths

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// fileVersion is the newest version of the format that is read, and the one written.
const fileVersion = 1

// maxFileBytes bounds the memory of the routes that are read.
const maxFileBytes = 2 << 30

const arrow = "->"

func (p *Problem) plural() string {
	if p.kind == oddWalks {
		return "walks"
	}
	return "paths"
}

// Write writes every route in the format that [Problem.Read] reads.
func (r *Result) Write(ctx context.Context, w io.Writer) error {
	out := bufio.NewWriter(w)
	fields := make([]string, r.p.m.Len())
	fmt.Fprintf(out, "oddwalk %s %d\n", r.p.plural(), fileVersion)
	var line []byte
	err := r.Each(ctx, func(route Route) error {
		line = line[:0]
		if !route.Share.IsInt() {
			line = append(append(line, route.Share.RatString()...), ": "...)
		}
		for i, x := range route.States {
			if fields[x] == "" {
				fields[x] = field(r.p.m.Spell(x))
			}
			if i > 0 {
				line = append(line, " "+arrow+" "...)
			}
			line = append(line, fields[x]...)
		}
		_, err := out.Write(append(line, '\n'))
		return err
	})
	return cmp.Or(err, out.Flush())
}

// field quotes a spelling if a line would not give it back as it is.
func field(spelling string) string {
	weight, fields := splitLine(spelling + " ")
	if weight == nil && len(fields) == 1 && fields[0] == spelling && !strings.Contains(spelling, `"`) {
		return spelling
	}
	return strconv.Quote(spelling)
}

// splitLine returns the weight of a line, if it has one, and the text of each state.
func splitLine(line string) (weight *big.Rat, fields []string) {
	before, after, found := strings.Cut(line, ":")
	if found && after != "" && strings.ContainsRune(" \t{[", rune(after[0])) {
		if r, err := quantity.ParseRat(strings.TrimSpace(before)); err == nil {
			weight, line = r, after
		}
	}
	start, quotes := 0, true
	for i := 0; i < len(line); i++ {
		switch {
		case line[i] == '"' && quotes:
			quoted, err := strconv.QuotedPrefix(line[i:])
			i += max(0, len(quoted)-1)
			quotes = err == nil
		case line[i] == '#' && (i == 0 || line[i-1] == ' ' || line[i-1] == '\t'):
			line = line[:i]
		case line[i] == arrow[0] && strings.HasPrefix(line[i:], arrow):
			fields = append(fields, strings.TrimSpace(line[start:i]))
			start = i + len(arrow)
		}
	}
	if last := strings.TrimSpace(line[start:]); last != "" || fields != nil || weight != nil {
		fields = append(fields, last)
	}
	return weight, fields
}

// A reader gathers the routes of a file.
type reader struct {
	p       *Problem
	numbers map[string]int // of the states, by their text
	routes  map[[2]int32][]listed
	weights []*big.Rat     // distinct
	codes   map[string]int // places in weights
	bytes   int64
	begun   bool
}

// A listed route is one line of a file.
type listed struct {
	arcs       []int32
	line, code int
}

// Read reads a scheme for this problem, from text such as
//
//	oddwalk walks 1
//	{} -> {0-1} -> {1-2} -> {}    # a comment
//	1/3: {0-1} -> {0-1}
//	2/3: {0-1} -> {1-2} -> {} -> {0-1}
//
// The first line, which may be left out, names walks or paths, and the version.
// Each other line is a route. If several have the same ends, each begins with its
// share, and the shares add up to 1. A state may be put in double quotes.
// An error names the line of the first illegal step or even walk, or else the
// first state or pair that has no route.
func (p *Problem) Read(ctx context.Context, text io.Reader) (Scheme, error) {
	r := &reader{
		p: p, numbers: map[string]int{}, routes: map[[2]int32][]listed{}, weights: []*big.Rat{big.NewRat(1, 1)},
		codes: map[string]int{"1": 0},
	}
	lines, number := bufio.NewScanner(text), 0
	lines.Buffer(nil, math.MaxInt32)
	for lines.Scan() {
		number++
		if err := r.line(lines.Text(), number); err != nil {
			return Scheme{}, cmp.Or(lines.Err(), fmt.Errorf("line %d: %w", number, err))
		}
		if err := ctx.Err(); err != nil {
			return Scheme{}, err
		}
	}
	if err := lines.Err(); err != nil {
		return Scheme{}, err
	}
	shares, err := exactly(r.weights)
	if err == nil && p.none == "" {
		err = r.complete(shares, number)
	}
	if err != nil {
		return Scheme{}, err
	}
	routes := r.routes
	newRouter := func() router {
		return func(x, y int32, visit func([]int32, nat)) error {
			for _, route := range routes[[2]int32{x, y}] {
				visit(route.arcs, shares.numerators[route.code])
			}
			return nil
		}
	}
	return Scheme{"file", func(other *Problem) (plan, error) {
		if other != p {
			return plan{}, unfit("file", errors.New("it was read for another problem"))
		}
		return plan{shares: shares.denominator, newRouter: newRouter}, nil
	}}, nil
}

func (r *reader) line(text string, number int) error {
	weight, fields := splitLine(text)
	if len(fields) == 0 {
		return nil
	}
	first := !r.begun
	r.begun = true
	if first && len(fields) == 1 && strings.HasPrefix(fields[0], "oddwalk") {
		return r.header(strings.Fields(fields[0]))
	}
	if len(fields) == 1 {
		return fmt.Errorf("%.80q has no step: join the states by %s", fields[0], arrow)
	}
	states := make([]int, len(fields))
	for i, field := range fields {
		var err error
		if states[i], err = r.state(field); err != nil {
			return err
		}
	}
	arcs, err := r.p.follow(states, make([]int32, 0, len(states)-1))
	if err != nil {
		return err
	}
	x := int32(states[0])
	y := int32(states[len(states)-1])
	switch spell := r.p.m.Spell; {
	case r.p.kind == oddWalks && x != y:
		return fmt.Errorf("the walk begins at %s but ends at %s", spell(int(x)), spell(int(y)))
	case !r.p.needs(x, demand{to: y}) || r.p.kind == comparison && !r.p.demanded(x, y):
		return fmt.Errorf("no path is needed from %s to %s", spell(int(x)), spell(int(y)))
	case weight != nil && weight.Sign() < 0:
		return fmt.Errorf("the share %s is negative", weight.RatString())
	}
	r.routes[[2]int32{x, y}] = append(r.routes[[2]int32{x, y}], listed{arcs, number, r.code(weight)})
	r.bytes += int64(4*len(arcs) + 128)
	if r.bytes > maxFileBytes {
		return work.Limitf("the routes need more than 2 GB of memory")
	}
	return nil
}

func (r *reader) header(words []string) error {
	want := fmt.Sprintf("oddwalk %s %d", r.p.plural(), fileVersion)
	version, err := strconv.Atoi(words[len(words)-1])
	switch {
	case len(words) != 3 || err != nil || version < 1:
		return fmt.Errorf("the first line should be %q", want)
	case version > fileVersion:
		return fmt.Errorf("the file is of version %d, and this program reads only version %d", version, fileVersion)
	case words[1] != r.p.plural():
		return fmt.Errorf("the file holds %.20q, not %s", words[1], r.p.plural())
	}
	return nil
}

func (r *reader) state(text string) (int, error) {
	if x, ok := r.numbers[text]; ok {
		return x, nil
	}
	if text == "" {
		return 0, fmt.Errorf("a state is missing beside %s", arrow)
	}
	spelling := text
	if unquoted, err := strconv.Unquote(text); err == nil && text[0] == '"' {
		spelling = unquoted
	}
	x, err := r.p.m.Find(spelling)
	if err == nil {
		r.numbers[strings.Clone(text)] = x
	}
	return x, err
}

func (r *reader) code(weight *big.Rat) int {
	if weight == nil {
		return 0
	}
	code, ok := r.codes[weight.RatString()]
	if !ok {
		code = len(r.weights)
		r.codes[weight.RatString()] = code
		r.weights = append(r.weights, weight)
	}
	return code
}

// complete checks that the routes of each demand have all of its weight, and
// drops those that have none.
func (r *reader) complete(shares scaled, lines int) error {
	p, sum := r.p, new(big.Int)
	for x := range int32(p.m.Len()) {
		for _, d := range p.demands(x, nil) {
			if !p.needs(x, d) {
				continue
			}
			routes := r.routes[[2]int32{x, d.to}]
			if len(r.routes) == 0 {
				return p.faulty(x, d.to, errors.New("it is missing from the file, which holds no routes"))
			}
			if len(routes) == 0 {
				return p.faulty(x, d.to, fmt.Errorf("it is missing from the file, which ends at line %d", lines))
			}
			used := routes[:0]
			last := routes[len(routes)-1].line
			sum.SetInt64(0)
			for _, route := range routes {
				if share := shares.numerators[route.code]; len(share) > 0 {
					sum.Add(sum, asInt(share))
					used = append(used, route)
				}
			}
			r.routes[[2]int32{x, d.to}] = used
			if sum.Cmp(shares.denominator) != 0 {
				total := new(big.Rat).SetFrac(sum, shares.denominator)
				return fmt.Errorf("line %d: %w",
					last, p.faulty(x, d.to, fmt.Errorf("its shares add up to %s, not 1", total.RatString())))
			}
		}
	}
	return nil
}
