package workbench

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum/mixing"
)

// A MixingTime is a mixing time, with its ε and its start.
type MixingTime struct {
	Epsilon quantity.Quantity `json:"epsilon"`
	From    string            `json:"from,omitempty"`     // the start, if one was given
	FromLaw string            `json:"from_law,omitempty"` // the file of the starting law, if one was given
	// WorstStart needs the whole time. It is nil if a start was given, or the chain never mixes.
	WorstStart *string           `json:"worst_start"`
	Time       quantity.Quantity `json:"mixing_time"`
	// Mixing has the start's number, and what ended the search.
	Mixing mixing.Result `json:"-"`
}

// newMixingTime returns the result of a search, with a note if it ended early.
func newMixingTime(m *enumerate.Matrix, opts mixing.Options, result mixing.Result, notes *Notes) MixingTime {
	t := MixingTime{Epsilon: quantity.Rat(opts.Epsilon), Time: notes.Explain(result.Time), Mixing: result}
	if len(opts.From) > 0 {
		t.From = m.Spell(opts.From[0])
	} else if result.Start >= 0 {
		t.WorstStart = new(m.Spell(result.Start))
	}
	const search = "the search for the mixing time and its worst start"
	switch chain.StopOf(result.Ended) {
	case chain.Finished:
	case chain.TooLarge:
		notes.addEnded(search+" ended early: "+result.Ended.Error(), result.Ended)
	default:
		notes.addEnded(whatEnded(result.Ended)+" ended "+search, result.Ended)
	}
	return t
}

// noMixingTime returns the result that stands for a mixing time that was not computed.
func noMixingTime(why string) mixing.Result {
	return mixing.Result{Time: quantity.Null(why), Start: -1}
}

// A MixingRequest says what a [MixingReport] is to hold. The zero value asks for the mixing time alone.
type MixingRequest struct {
	Distance    mixing.Distance
	Epsilons    []*big.Rat // none means the analysis's own
	From        string     // the spelling of a state to start from, in place of the worst
	FromLaw     io.Reader  // in place of From, lines of a state and its probability
	FromLawName string     // what the report calls that file
	Continuous  bool       // steps come at rate 1, so that time is a real number
	Curve       bool       // give the distance against time
	Until       *big.Rat   // the end of the curve; nil means twice the mixing time
	LawTime     *big.Rat   // if set, give the law at this time
}

// A MixingReport is the result of `oddwalk mixing`.
type MixingReport struct {
	MatrixReport
	Continuous bool            `json:"continuous"`
	Distance   mixing.Distance `json:"distance"`
	MixingTime                 // at the first ε
	// Times has the mixing time at each ε, if several were asked for.
	Times []MixingTime `json:"mixing_times,omitempty"`
	Curve []CurvePoint `json:"curve,omitempty"`
	*LawAtTime

	// Options and Until are those with which the curve was found, or would be. They are for the
	// least ε, and count time in steps.
	Options mixing.Options `json:"-"`
	Until   *big.Rat       `json:"-"`
	Points  []mixing.Point `json:"-"`
}

// A CurvePoint is the distance from the stationary law at one time.
type CurvePoint struct {
	Time     json.Number       `json:"t"` // in full, since its denominator is a power of two
	Distance quantity.Quantity `json:"distance"`
}

// A LawAtTime is the probability of each state at one time, from one start.
type LawAtTime struct {
	LawTime  quantity.Quantity  `json:"law_time"`
	LawStart string             `json:"law_start"`
	Law      []StateProbability `json:"law"`
}

// A StateProbability is one entry of a law.
type StateProbability struct {
	State       string            `json:"state"`
	Probability quantity.Quantity `json:"probability"`
}

// MixingReport finds the mixing time, and what else is asked, within [mixing.DefaultBudget].
func (a *Analysis) MixingReport(ctx context.Context, request MixingRequest) (*MixingReport, error) {
	head, m, err := a.Describe(ctx)
	if err != nil {
		return nil, err
	}
	ctx, a, cancel := a.Within(ctx, 0)
	defer cancel()
	r := &MixingReport{MatrixReport: head, Continuous: request.Continuous || a.Rate != nil, Options: a.MixingOptions()}
	defer AllowForRounding(r)
	r.Distance = request.Distance
	r.Options.Continuous = r.Continuous
	r.Options.Distance = r.Distance
	if err := r.setStart(m, request); err != nil {
		return nil, err
	}
	// A law from a given start comes first, since the mixing time may use up the limit.
	start := 0 // which is not read if the start is a law
	if request.From != "" {
		start = r.Options.From[0]
	}
	givenStart := request.From != "" || request.FromLaw != nil
	if givenStart {
		if err := r.addLaw(ctx, a, m, start, request.LawTime); err != nil {
			return nil, err
		}
	}
	longest, err := r.addTimes(ctx, a, m, request)
	if err != nil {
		return nil, err
	}
	r.Until = cmp.Or(a.inSteps(request.Until), longest.Horizon())
	if request.Curve {
		if err := r.addCurve(ctx, a, m); err != nil {
			return nil, err
		}
	}
	if !givenStart {
		if err := r.addLaw(ctx, a, m, max(0, r.Mixing.Start), request.LawTime); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// setStart records the state or the law that the request starts from, if any.
func (r *MixingReport) setStart(m *enumerate.Matrix, request MixingRequest) error {
	if request.From != "" {
		start, err := findState(m, "from", request.From)
		if err != nil {
			return err
		}
		r.Options.From = []int{start}
	}
	if request.FromLaw == nil {
		return nil
	}
	r.FromLaw = cmp.Or(request.FromLawName, "the request")
	law, err := format.ReadLaw(request.FromLaw, request.FromLawName, m.Find)
	if err != nil {
		return &RequestError{"from-law", err}
	}
	r.Notes.Add(law.Notes...)
	r.Options.FromLaw = slices.Repeat([]*big.Rat{new(big.Rat)}, m.Len())
	for _, cell := range law.Cells {
		r.Options.FromLaw[cell.Col] = cell.Value
	}
	return nil
}

// addTimes adds the mixing time at each ε. It returns the result for the least, and leaves that ε in the options.
func (r *MixingReport) addTimes(ctx context.Context, a *Analysis, m *enumerate.Matrix, request MixingRequest) (
	mixing.Result, error,
) {
	epsilons := request.Epsilons
	if len(epsilons) == 0 {
		epsilons = []*big.Rat{a.Epsilon}
	}
	var times []MixingTime
	for _, epsilon := range epsilons {
		r.Options.Epsilon = epsilon
		result, err := a.MixingWith(ctx, r.Options)
		if errors.Is(err, chain.ErrLimit) && request.LawTime != nil { // a law needs no stationary law
			result = noMixingTime("the mixing time was not computed: " + err.Error())
		} else if err != nil {
			return result, err
		}
		t := newMixingTime(m, r.Options, result, &r.Notes)
		t.Time = a.inTime(t.Time)
		t.FromLaw = r.FromLaw
		times = append(times, t)
	}
	r.MixingTime = times[0]
	if len(times) > 1 {
		r.Times = times
	}
	r.Options.Epsilon = slices.MinFunc(epsilons, (*big.Rat).Cmp)
	return times[slices.Index(epsilons, r.Options.Epsilon)].Mixing, nil
}

func (r *MixingReport) addCurve(ctx context.Context, a *Analysis, m *enumerate.Matrix) (err error) {
	r.Points, err = mixing.Curve(ctx, m, r.Until, r.Options)
	if err != nil {
		return &RequestError{"curve", err}
	}
	for _, point := range r.Points {
		t, _ := a.inTime(quantity.Rat(point.Time)).Rat()
		digits, _ := t.FloatPrec()
		r.Curve = append(r.Curve, CurvePoint{json.Number(t.FloatString(digits)), r.Notes.Explain(point.Distance)})
	}
	if ctx.Err() != nil {
		r.Notes.Add(whatEnded(ctx.Err()) + " ended the work on the curve")
	}
	return nil
}

// addLaw adds the law at time t, unless t is nil.
func (r *MixingReport) addLaw(ctx context.Context, a *Analysis, m *enumerate.Matrix, start int, t *big.Rat) error {
	if t == nil {
		return nil
	}
	law, err := mixing.Law(ctx, m, start, a.inSteps(t), r.Options)
	if err != nil {
		return &RequestError{"law", err}
	}
	r.LawAtTime = &LawAtTime{LawTime: quantity.Rat(t), LawStart: cmp.Or(r.FromLaw, m.Spell(start))}
	for y, probability := range law {
		r.Law = append(r.Law, StateProbability{m.Spell(y), probability})
	}
	return nil
}

// Rows returns the lines of a table of results that show the mixing times.
func (r *MixingReport) Rows() []Row {
	times := r.Times
	if len(times) == 0 {
		times = []MixingTime{r.MixingTime}
	}
	var rows []Row
	for _, t := range times {
		row := t.Row(r.Continuous)
		if r.Distance != mixing.TotalVariation {
			row.Label += " in " + r.Distance.Label()
		}
		rows = append(rows, row)
	}
	return rows
}

// Row returns the line of a table of results that shows the mixing time.
func (t MixingTime) Row(continuous bool) Row {
	d := mixingTimeQuantity
	if continuous {
		d = continuousMixingTimeQuantity
	}
	row := d.row(t.Time, "")
	row.Label += " at ε = " + t.Epsilon.Brief(15)
	switch {
	case t.From != "":
		row.Remark = "from " + t.From
	case t.FromLaw != "":
		row.Remark = "from the law in " + t.FromLaw
	case t.WorstStart == nil:
	case t.Mixing.Ended != nil:
		row.Remark = "worst start found " + *t.WorstStart
	default:
		row.Remark = "worst start " + *t.WorstStart
	}
	return row
}
