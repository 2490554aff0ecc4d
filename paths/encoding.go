package paths

import (
	"context"
	"errors"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
)

// An Encoding is what a check of the canonical paths' encoding found.
type Encoding struct {
	// Valid reports whether every step of every path has a code that is a state.
	Valid bool
	// Multiplicity is the most pairs whose paths use one transition and have the
	// same code on it. The encoding is injective if it is at most 1.
	Multiplicity int
	// From and To give the first transition at which the encoding is not valid or,
	// if it is, that has that multiplicity. They are -1 if no path has a step.
	From, To int
}

// maxCodes bounds the states times the transitions of a check, at 512 MB.
const maxCodes = 1 << 27

// Encoding checks the encoding of the canonical paths, on every step of every
// path (Matthews 2008, Theorem 2.26, Lemma 5.6 and Theorem 6.9). The error matches
// [ErrUnfit] if the paths do not fit or have no encoding.
func (p *Problem) Encoding(ctx context.Context) (Encoding, error) {
	f, err := p.newFollower()
	if err != nil {
		return Encoding{}, err
	}
	encoder, ok := f.router.(chain.Encoder)
	if !ok || p.none != "" {
		return Encoding{}, unfitError{errors.New("the papers give no encoding for these paths")}
	}
	n := p.m.Len()
	if n*p.arcs() > maxCodes {
		return Encoding{}, work.Limitf("the encoding is checked only while states × transitions is at most %d",
			maxCodes)
	}
	counts := make([]int32, n*p.arcs()) // by arc and code
	found := Encoding{Valid: true, From: -1, To: -1}
	worst := int32(-1)
	step := 0
	count := func(code chain.State) {
		step++
		if step > len(f.arcs) || !found.Valid {
			return
		}
		arc, z := f.arcs[step-1], p.m.Index(code)
		if z < 0 {
			found.Valid, worst = false, arc
			return
		}
		counts[int(arc)*n+z]++
		sharing := int(counts[int(arc)*n+z])
		if sharing > found.Multiplicity || sharing == found.Multiplicity && arc < worst {
			found.Multiplicity, worst = sharing, arc
		}
	}
	for x := int32(0); int(x) < n && found.Valid; x++ {
		work.Report(ctx, "checking the encoding", int(x), n)
		if err := ctx.Err(); err != nil {
			return Encoding{}, err
		}
		for _, d := range p.demands(x, nil) {
			if err := f.follow(x, d.to); err != nil {
				return Encoding{}, p.faulty(x, d.to, err)
			}
			step = 0
			encoder.Encode(f.to, count)
			if step != len(f.arcs) {
				return Encoding{}, p.faulty(x, d.to, errors.New("it has not one code for each step"))
			}
		}
	}
	if worst >= 0 {
		found.From = p.tail(worst)
		found.To = int(p.head(worst))
	}
	return found, nil
}
