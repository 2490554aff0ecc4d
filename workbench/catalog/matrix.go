package catalog

import (
	"io"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/internal/work"
)

// The flags of a chain that takes a transition matrix.
var (
	matrixParam = Param{
		Name: "matrix", Value: "FILE",
		Usage: "a transition matrix in text, Matrix Market, .xlsx, .npy, .npz or .tra, " +
			"- for standard input, or one such as '[1/2 1/2; 1 0]'",
	}

	normalizeParam = Param{Name: "normalize", Aliases: []string{"normalise"}, Usage: "rescale each row to sum to 1"}
	transposeParam = Param{Name: "transpose", Usage: "the file's columns, not its rows, sum to 1"}
	byRowsParam    = Param{Name: "by-rows", Usage: "with --normalize, rescale the rows even if the columns are laws"}

	absorbingParam = Param{Name: "absorbing", Usage: "a row that is zero or missing is an absorbing state"}
	ratesParam     = Param{
		Name: "rates", Usage: "the file is a generator Q, with or without its diagonal: time is continuous",
	}

	matrixParams = []Param{
		matrixParam, normalizeParam, absorbingParam, ratesParam, transposeParam, byRowsParam,
		headerParam, rowNamesParam, decimalParam, sheetParam, factorsParam,
	}
)

var matrixChain = Kind{
	Name:    "matrix",
	Summary: "your own transition matrix, reversible or not",
	Rule: `The states are the rows, by their names or numbered from 0. From x, move to y with the
probability in row x and column y. Entries are read exactly, such as 0.35, 1/3 or 1e-20,
and each row must sum to 1. With --rates the entries are rates, and times are in their units.`,
	Example: "--matrix '[1/2 1/2; 1/4 3/4]'",
	params:  matrixParams,
	build: func(b *builder) (chain.Chain, error) {
		file, err := b.chainFile()
		if err != nil {
			return nil, err
		}
		return explicit.FromTable(file.Steps, file.Names)
	},
}

// chainFile reads --matrix, and makes its rows sum to exactly 1.
func (b *builder) chainFile() (*format.Chain, error) {
	opts, err := b.chainOptions()
	if err != nil {
		return nil, err
	}
	name, err := b.text(matrixParam)
	if err != nil {
		return nil, err
	}
	var file *format.Chain
	err = b.read(name, func(r io.Reader, layout format.TableOptions) (err error) {
		opts.TableOptions = layout
		opts.Threads = work.Threads(b.ctx)
		file, err = format.ReadChain(r, name, opts)
		return err
	})
	if err != nil {
		return nil, err
	}
	if _, ok := literal(name); ok {
		file.Reading = ""
	}
	b.recordFile(file.Format, file.Reading, file.Notes)
	b.fromTable = true
	b.Rate = file.Rate
	if b.Rate != nil {
		b.Readings = append(b.Readings, "rates Q, uniformised as P = I + Q/q with q = "+b.Rate.RatString())
	}
	return file, nil
}

func (b *builder) chainOptions() (opts format.ChainOptions, err error) {
	opts.Normalize = b.has(normalizeParam)
	opts.Absorbing = b.has(absorbingParam)
	opts.Rates = b.has(ratesParam)
	switch {
	case opts.Rates && (b.has(lazy) || b.has(hold)):
		err = flagErrorf("a chain in continuous time has no steps to hold: give --%s without --%s and --%s",
			ratesParam.Name, lazy.Name, hold.Name)
	case b.has(transposeParam) && b.has(byRowsParam):
		err = flagErrorf("give --%s or --%s, not both", transposeParam.Name, byRowsParam.Name)
	case b.has(transposeParam):
		opts.Transpose = format.Yes
	case b.has(byRowsParam):
		opts.Transpose = format.No
	}
	return opts, err
}
