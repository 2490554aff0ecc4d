package workbench

import (
	"cmp"
	"context"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/sample"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// A SampleReport is the summary of `oddwalk sample`: how the samples were drawn, and on what they rest.
type SampleReport struct {
	Header
	Samples int    `json:"samples"`
	Seed    uint64 `json:"seed"`
	sample.Warrant
	Basis sample.Basis `json:"basis"`
	How   string       `json:"how"`
	Run   *SampleRun   `json:"run,omitempty"` // nil for exact draws
	SampleLabels
}

// SampleLabels has what the spelling of a sample leaves out, such as its isolated vertices.
type SampleLabels struct {
	Vertices    int      `json:"vertices,omitempty"` // if a state is a graph, or is drawn on one
	Labels      []string `json:"labels,omitempty"`   // of those, unless they are numbered from 0
	RowNames    []string `json:"row_names,omitempty"`
	ColumnNames []string `json:"column_names,omitempty"`
}

func sampleLabelsOf(in *catalog.Instance) SampleLabels {
	switch s := in.Chain.Space().(type) {
	case *space.Pairs:
		return SampleLabels{Vertices: s.N, Labels: s.Labels()}
	case *space.Table:
		return SampleLabels{RowNames: s.RowNames, ColumnNames: s.ColNames}
	}
	if in.Graph != nil {
		return SampleLabels{Vertices: in.Graph.N, Labels: in.Graph.Labels}
	}
	return SampleLabels{}
}

// A SampleRun says how the chain moved.
type SampleRun struct {
	StepsApart int `json:"steps_apart"`
	// Trial describes the runs that chose the steps, if diagnostics did.
	Trial *SampleTrial `json:"trial,omitempty"`

	// The rest is of the samples that this call drew, which are fewer than all if it was resumed.
	Drawn      int     `json:"drawn"`
	Steps      int     `json:"steps"`
	Moves      int     `json:"moves"`
	Acceptance float64 `json:"acceptance"`
	*Agreement         // nil if the samples are too few, or do not vary
}

// A SampleTrial is a [sample.Trial].
type SampleTrial struct {
	Runs    int `json:"runs"`
	Looks   int `json:"looks"` // at each run
	Spacing int `json:"spacing"`
	Agreement
}

// An Agreement is a [sample.Agreement].
type Agreement struct {
	ESS float64 `json:"effective_sample_size"`
	// RHat is at most maxRHat, since JSON has no infinity.
	RHat float64 `json:"r_hat"`
}

const maxRHat = 1e6

func agreementOf(a sample.Agreement) Agreement { return Agreement{a.ESS, min(a.RHat, maxRHat)} }

// NewSampleReport describes so many samples of an instance, of which the summary counts those just drawn.
func NewSampleReport(in *catalog.Instance, s *sample.Sampler, samples int, summary sample.Summary) *SampleReport {
	r := &SampleReport{
		Header: NewHeader(in), Samples: samples, Seed: s.Seed(), Warrant: s.Warrant, Basis: s.Basis, How: s.How,
		SampleLabels: sampleLabelsOf(in),
	}
	r.Notes.Add(s.Notes...)
	if s.Basis == sample.Drawn {
		return r
	}
	r.Run = &SampleRun{
		StepsApart: s.Steps, Drawn: summary.Samples,
		Steps: summary.Steps, Moves: summary.Moves, Acceptance: summary.Acceptance(),
	}
	if t := s.Trial; t != nil {
		r.Run.Trial = &SampleTrial{t.Runs, t.Looks, t.Spacing, agreementOf(t.Agreement)}
	}
	if a, ok := summary.Agreement(); ok {
		r.Run.Agreement = new(agreementOf(a))
	}
	return r
}

// SampleReport draws states with the stationary law, and calls emit with each in order. It builds no
// matrix unless the instance is small. If the options give no ground for the samples, it draws none
// and the error matches [chain.ErrLimit].
func (a *Analysis) SampleReport(ctx context.Context, samples int, opts sample.Options,
	emit func(i int, state chain.State) error,
) (*SampleReport, error) {
	opts.MaxStates = cmp.Or(opts.MaxStates, a.MaxStates)
	ctx, cancel := a.timeLimited(ctx)
	defer cancel()
	s, err := sample.New(ctx, a.Chain, opts)
	if err != nil {
		return nil, err
	}
	summary, err := s.Each(ctx, sample.Span{End: samples}, emit)
	if err != nil {
		return nil, err
	}
	return NewSampleReport(a.Instance, s, samples, summary), nil
}
