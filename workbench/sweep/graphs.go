package sweep

import (
	"errors"
	"fmt"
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

// addGraphs reads one value of --graphs.
func (s *Sweep) addGraphs(value string, formats []string) error {
	a := s.axis(graphsFlag, "")
	if fixtures.IsSpec(value) {
		return a.addFamilies(value)
	}
	stream := value == "-" || output.IsStream(value)
	if _, err := os.Stat(value); !stream && errors.Is(err, fs.ErrNotExist) && regexp.MustCompile(`^[A-Za-z0-9]+(:[^\\]*)?$`).MatchString(value) {
		return a.addFamilies(value) // which finds it misspelt
	}
	isList := slices.Contains(formats, "graph6") || slices.Contains(formats, "sparse6") || formats == nil && (stream || looksLikeList(value))
	if isList {
		a.add(s.list(value), value, true)
	} else {
		a.add(slices.Values([]choice{{text: value}}), "", false)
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
		many := strings.Contains(spec, "..") || slices.ContainsFunc(fixtures.Families(), func(f fixtures.Family) bool {
			return f.Many && strings.Contains(spec, f.Name+":")
		})
		a.add(func(yield func(choice) bool) {
			for one := range named {
				c := choice{text: one.Spec}
				if strings.HasPrefix(one.Spec, "g6:") { // others may be large, and are left to the workers
					if g, err := one.Graph(); err == nil {
						c.graph = graphs.From(g)
					}
				}
				if !yield(c) {
					return
				}
			}
		}, spec, many)
	}
	return nil
}

// looksLikeList reports whether a file is named as graph6 or sparse6, or begins so.
func looksLikeList(name string) bool {
	if ending := filepath.Ext(strings.TrimSuffix(name, ".gz")); ending == ".g6" || ending == ".s6" {
		return true
	}
	r, err := format.Open(name, nil)
	if err != nil {
		return false
	}
	defer func() { _ = r.Close() }() // it was only read
	for _, err := range format.Graphs(r, name) {
		return err == nil
	}
	return true
}

// maxBadStart is how many lines in a row must fail, from the first, for a stream
// to be taken for some other kind of file.
const maxBadStart = 20

func (s *Sweep) list(name string) iter.Seq[choice] {
	return func(yield func(choice) bool) {
		r, err := format.Open(name, s.inputs.Stdin)
		if err != nil {
			yield(choice{err: err})
			return
		}
		defer func() { _ = r.Close() }() // it was only read
		lines, bad := 0, 0
		for g, err := range format.Graphs(r, name) {
			c := choice{graph: g, err: err}
			lines++
			switch line, isLine := errors.AsType[*format.BadLine](err); {
			case isLine:
				if bad++; bad == maxBadStart && lines == bad {
					c.err = fmt.Errorf("%w; for one graph in another format, give --%s", err, formatFlag)
				} else {
					c.text = fmt.Sprintf("%s:%d", name, line.Line)
				}
			case err != nil:
			case g.N <= maxGraph6:
				c.text = "g6:" + format.Graph6(g)
			default:
				c.text = "g6:" + format.Sparse6(g)
			}
			if !yield(c) {
				return
			}
		}
	}
}
