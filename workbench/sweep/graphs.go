package sweep

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/output"
)

// Past so many vertices, a graph from a list is named in sparse6.
const maxGraph6 = 62

// The specs of a graph and of a digraph that are spelt out.
const (
	graphPrefix   = "g6:"
	digraphPrefix = "d6:"
)

// resemblesSpecs reports whether a value names no file, and begins in the form of a spec.
func resemblesSpecs(value string) bool {
	_, err := os.Stat(value)
	return errors.Is(err, fs.ErrNotExist) && regexp.MustCompile(`^[A-Za-z0-9]+([:,][^\\]*)?$`).MatchString(value)
}

// addGraphs reads one value of --graphs, given those of --graph-format.
func (s *Sweep) addGraphs(value string, formats []string) error {
	a := s.axis(graphsFlag, "")
	if fixtures.IsSpec(value) {
		return a.addFamilies(value)
	}
	stream := value == "-" || output.IsStream(value)
	if !stream && resemblesSpecs(value) {
		return a.addFamilies(value) // which suggests the right name for a misspelt one
	}
	isList := slices.ContainsFunc(formats, func(f string) bool { return f == "graph6" || f == "sparse6" })
	if formats == nil {
		isList = stream || looksLikeList(value)
	}
	if isList {
		a.add(s.graphList(value), value, true)
	} else {
		a.addOne(value)
	}
	if isList && stream {
		return s.inputs.AddStream(value)
	}
	return s.inputs.Add(value)
}

// addFamilies reads specs with commas between them. A spec may have commas of its own.
func (a *axis) addFamilies(list string) error {
	var specs []string
	for piece := range strings.SplitSeq(list, ",") {
		if specs == nil || fixtures.IsSpec(piece) {
			specs = append(specs, piece)
		} else {
			specs[len(specs)-1] += "," + piece
		}
	}
	for _, spec := range specs {
		named, err := fixtures.Graphs(spec)
		if err != nil {
			return err
		}
		exhaustive := slices.ContainsFunc(fixtures.Families(), func(f fixtures.Family) bool {
			return f.Many && strings.Contains(spec, f.Name+":")
		})
		a.add(func(yield func(choice) bool) {
			for one := range named {
				c := choice{text: one.Spec}
				if strings.HasPrefix(one.Spec, graphPrefix) { // others may be large, and are left to the workers
					if g, err := one.Graph(); err == nil {
						c.graph = graphs.From(g)
					}
				}
				if !yield(c) {
					return
				}
			}
		}, spec, exhaustive || strings.Contains(spec, ".."))
	}
	return nil
}

// looksLikeList reports whether a file is named as graph6 or sparse6, or begins so, or
// has several lines of digraph6.
func looksLikeList(name string) bool {
	if ending := filepath.Ext(strings.TrimSuffix(name, ".gz")); ending == ".g6" || ending == ".s6" {
		return true
	}
	r, err := format.Open(name, nil)
	if err != nil {
		return false
	}
	defer func() { _ = r.Close() }() // it was only read
	afterDigraph := false
	for _, err := range format.Graphs(r, name) {
		if afterDigraph || err == nil {
			return true
		}
		if !errors.Is(err, format.ErrDigraph) {
			return false
		}
		afterDigraph = true
	}
	return !afterDigraph // an empty file is an empty list, and one digraph is no list
}

// maxBadStart is how many lines in a row must fail, from the first, for a stream
// to be taken for some other kind of file.
const maxBadStart = 20

// graphList streams a file with a graph on each line. A bad line is a choice with an error.
func (s *Sweep) graphList(name string) iter.Seq[choice] {
	return func(yield func(choice) bool) {
		r, err := format.Open(name, s.inputs.Stdin)
		if err != nil {
			yield(choice{err: err})
			return
		}
		defer func() { _ = r.Close() }() // it was only read
		lines, badLines := 0, 0
		for c := range listedGraphs(r, name) {
			lines++
			if bad, ok := errors.AsType[*format.BadLine](c.err); ok {
				badLines++
				if lines == maxBadStart && badLines == lines {
					c.err = fmt.Errorf("%w; for one graph in another format, give --%s", c.err, formatFlag)
				} else {
					c.text = fmt.Sprintf("%s:%d", name, bad.Line)
				}
			}
			if !yield(c) {
				return
			}
		}
	}
}

// listedGraphs yields each line of a list as a spec or an error. The first line says
// whether the list is of graphs or of digraphs.
func listedGraphs(r io.Reader, name string) iter.Seq[choice] {
	return func(yield func(choice) bool) {
		r, directed := startsWithDigraph(r, name)
		if directed {
			for g, err := range format.Digraphs(r, name) {
				c := choice{err: err}
				if err == nil {
					c.text = digraphPrefix + strings.TrimPrefix(format.Digraph6(g), "&")
				}
				if !yield(c) {
					return
				}
			}
			return
		}
		for g, err := range format.Graphs(r, name) {
			c := choice{graph: g, err: err}
			switch {
			case err != nil:
			case g.N <= maxGraph6:
				c.text = graphPrefix + format.Graph6(g)
			default:
				c.text = graphPrefix + format.Sparse6(g)
			}
			if !yield(c) {
				return
			}
		}
	}
}

// startsWithDigraph looks at the first graph of a list, and returns the list from its start.
func startsWithDigraph(r io.Reader, name string) (whole io.Reader, directed bool) {
	var start bytes.Buffer
	for _, err := range format.Graphs(io.TeeReader(r, &start), name) {
		directed = errors.Is(err, format.ErrDigraph)
		break
	}
	return io.MultiReader(&start, r), directed
}
