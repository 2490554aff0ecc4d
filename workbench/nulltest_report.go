package workbench

import (
	"context"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/sample/nulltest"
	"github.com/oddwalk/oddwalk/sample/permtest"
)

// LimitOfSteps marks the note that a test's chain took too few steps between samples.
const LimitOfSteps chain.Resource = "steps between samples"

// A Significance is what the reports of both tests hold: the p-value, and how it was found.
type Significance struct {
	Statistic   string            `json:"statistic"`
	Alternative string            `json:"alternative"`
	PValue      quantity.Quantity `json:"p_value"`
	Method      nulltest.Basis    `json:"method"`
	*NullSamples
}

// NullSamples say how a null law was sampled. They are nil if it was not.
type NullSamples struct {
	Samples  int    `json:"samples"`
	Seed     uint64 `json:"seed"`
	*NullRun        // nil unless a chain was run
}

// A NullRun says how well the chain of a test moved.
type NullRun struct {
	Steps            int     `json:"steps"` // between two samples
	Acceptance       float64 `json:"acceptance"`
	EffectiveSamples int     `json:"effective_samples"`
	Mixed            bool    `json:"mixed"` // two trial runs from distant starts agreed
}

// addSamples records the samples if the method draws any, and notes a chain that moved slowly.
func (s *Significance) addSamples(samples int, seed uint64, m *nulltest.Movement, notes *Notes) {
	if s.Method == nulltest.Constant || s.Method == nulltest.Listing {
		return
	}
	s.NullSamples = &NullSamples{Samples: samples, Seed: seed}
	if m == nil {
		return
	}
	s.NullRun = &NullRun{Steps: m.Steps, Acceptance: m.Acceptance, EffectiveSamples: int(m.ESS), Mixed: m.Mixed}
	if !m.Mixed || m.ESS < float64(samples)/10 {
		const slow = "the chain moved slowly: the p-value is valid, but the test has less power than it could"
		notes.add(Note{Text: slow, Limit: LimitOfSteps})
	}
}

// A NullTestReport is the result of `oddwalk nulltest`.
type NullTestReport struct {
	Header
	NullLaw  string            `json:"null_law"`
	Observed quantity.Quantity `json:"observed"`
	NullMean quantity.Quantity `json:"null_mean"`
	Significance
	States int `json:"states,omitempty"` // if they were listed

	Result nulltest.Result `json:"-"` // with the whole null law
}

// NullTestReport compares the table or graph that the instance was given with its chain's stationary law.
func (a *Analysis) NullTestReport(
	ctx context.Context, statistic nulltest.Statistic, opts nulltest.Options,
) (*NullTestReport, error) {
	ctx, cancel := a.timeLimited(ctx)
	defer cancel()
	result, err := nulltest.Test(ctx, a.Chain, statistic, opts)
	if err != nil {
		return nil, err
	}
	r := &NullTestReport{Header: NewHeader(a.Instance), NullLaw: result.Law, Result: result}
	defer AllowForRounding(r)
	r.Observed = r.Notes.Explain(result.Observed)
	r.NullMean = r.Notes.Explain(result.NullMean)
	r.Notes.Add(result.Remark)
	if statistic == nulltest.Probability && opts.Alternative == nulltest.TwoSided {
		r.Notes.Add(`this is twice a tail of the probability, and not Fisher's two-sided test, ` +
			`which is the alternative "greater"`)
	}
	r.Significance = Significance{
		Statistic: string(statistic), Alternative: opts.Alternative.String(),
		PValue: result.PValue, Method: result.Basis,
	}
	if result.Basis == nulltest.Listing {
		r.States = result.States
	}
	r.addSamples(result.States, opts.Seed, result.Movement, &r.Notes)
	return r, nil
}

// A PermTestReport is the result of `oddwalk permtest`.
type PermTestReport struct {
	Header
	Rows        int               `json:"rows"`
	Correlation quantity.Quantity `json:"correlation"`
	NullMean    *float64          `json:"null_mean,omitempty"` // nil if there is no correlation
	Significance
	Permutations int `json:"permutations,omitempty"` // if they were listed

	Result permtest.Result `json:"-"` // with the whole null law
}

// PermTest tests whether x and y are independent in truncated data.
func PermTest(ctx context.Context, rows []permtest.Row, opts permtest.Options) (*PermTestReport, error) {
	result, err := permtest.Test(ctx, rows, opts)
	if err != nil {
		return nil, err
	}
	r := &PermTestReport{Header: NewHeader(nil), Rows: len(rows), Result: result}
	r.Correlation = r.Notes.Explain(result.Correlation)
	r.Significance = Significance{
		Statistic: opts.Statistic.String(), Alternative: opts.Alternative.String(),
		PValue: result.PValue, Method: result.Basis,
	}
	if result.Basis != permtest.Constant {
		r.NullMean = new(result.NullMean())
	}
	if result.Basis == permtest.Listing {
		r.Permutations = result.Permutations
	}
	r.addSamples(result.Permutations, opts.Seed, result.Movement, &r.Notes)
	return r, nil
}
