package parts

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/internal/output"
)

// A Part is a finished part whose text has been checked.
type Part struct {
	Name string
	Head Head
	End  Progress
}

// A reader goes through a part, one unit at a time.
type reader struct {
	Part
	in   *bufio.Reader
	sum  Checksum // of all that was read
	unit int      // the one whose text is at hand; -1 before the first and after the last
	text bytes.Buffer
}

func newReader(name string, file io.Reader) (*reader, error) {
	r := &reader{Part: Part{Name: name}, in: bufio.NewReader(file), unit: -1}
	if mark, _ := r.in.Peek(len(headMark)); !strings.HasPrefix(headMark, string(mark)) {
		return nil, fmt.Errorf("%s is not a part of a run", name)
	}
	line, err := r.line()
	if err != nil {
		return nil, err
	}
	if json.Unmarshal([]byte(line[len(headMark):]), &r.Head) != nil {
		return nil, r.damaged()
	}
	if err := r.Head.checkVersion(name); err != nil {
		return nil, err
	}
	if !r.Head.Shard.valid() || len(r.Head.Command) < 2 {
		return nil, r.damaged()
	}
	if err := r.take(int64(len(r.Head.Preamble))); err != nil {
		return nil, err
	}
	return r, r.next()
}

func (r *reader) damaged() error {
	return fmt.Errorf("%s has been damaged or changed since oddwalk wrote it", r.Name)
}

// explain words an early end of the file.
func (r *reader) explain(err error) error {
	if errors.Is(err, io.EOF) {
		return fmt.Errorf("%s is unfinished; run its command again", r.Name)
	}
	return err
}

func (r *reader) line() (string, error) {
	line, err := r.in.ReadBytes('\n')
	r.sum = r.sum.Add(line)
	return string(line), r.explain(err)
}

// take reads so many bytes into r.text.
func (r *reader) take(length int64) error {
	r.text.Reset()
	_, err := io.CopyN(&r.text, r.in, length)
	r.sum = r.sum.Add(r.text.Bytes())
	return r.explain(err)
}

// next reads the next unit, or checks the last line.
func (r *reader) next() error {
	sum := r.sum
	line, err := r.line()
	if err != nil {
		return err
	}
	if text, ok := strings.CutPrefix(line, endMark); ok {
		return r.end(text, sum)
	}
	a, b, _ := strings.Cut(line[:len(line)-1], " ")
	unit, errUnit := strconv.Atoi(strings.TrimPrefix(a, "#"))
	length, errLength := strconv.ParseInt(b, 10, 64)
	if errUnit != nil || errLength != nil || unit <= r.unit {
		return r.damaged()
	}
	r.unit = unit
	return r.take(length)
}

// end checks the checkpoint on the last line, which must have the checksum of all before it.
func (r *reader) end(text string, sum Checksum) error {
	if _, err := r.in.Peek(1); err == nil {
		return r.damaged()
	}
	var last checkpoint
	if json.Unmarshal([]byte(text), &last) != nil || last.Sum != sum || last.Units <= r.unit {
		return r.damaged()
	}
	r.End = last.Progress
	r.unit = -1
	return nil
}

// Check reads a part to its end.
func Check(path string) (Part, error) {
	file, err := os.Open(path)
	if err != nil {
		return Part{}, err
	}
	defer func() { _ = file.Close() }() // it was only read
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return Part{}, fmt.Errorf("%s is not a plain file", path)
	}
	return check(path, file)
}

func check(name string, file io.Reader) (Part, error) {
	r, err := newReader(name, file)
	for err == nil && r.unit >= 0 {
		err = r.next()
	}
	if err != nil {
		return Part{}, err
	}
	return r.Part, nil
}

// A Set is all the parts of one run, in order.
type Set []Part

// Gather checks that files hold each part of one run just once. It passes over
// the record of any of them, which a pattern such as part* also matches.
func Gather(paths []string) (Set, error) {
	var first Part
	var set Set
	for _, path := range paths {
		result, isRecord := strings.CutSuffix(path, output.RecordSuffix)
		if isRecord && slices.Contains(paths, result) {
			continue
		}
		part, err := Check(path)
		if err != nil {
			return nil, err
		}
		if set == nil {
			first = part
			set = make(Set, part.Head.Shard.Count)
		}
		want := first.Head
		want.Shard.Index = part.Head.Shard.Index
		err = want.Matches(path, part.Head)
		if err == nil && (part.End.Units != first.End.Units || part.End.Input != first.End.Input) {
			err = fmt.Errorf("%s was made from other input", path)
		}
		if err != nil {
			return nil, fmt.Errorf("%w, so it does not go with %s", err, first.Name)
		}
		if twin := set[want.Shard.Index-1].Name; twin != "" {
			return nil, fmt.Errorf("%s is repeated: it is in %s and in %s", want.Shard.describe(), twin, path)
		}
		set[want.Shard.Index-1] = part
	}
	if set == nil {
		return nil, errors.New("give the files of the parts")
	}
	return set, set.complete()
}

func (s Set) complete() error {
	const mostNamed = 10
	var missing []string
	for i, part := range s {
		if part.Name == "" {
			missing = append(missing, fmt.Sprintf("%d/%d", i+1, len(s)))
		}
	}
	switch n := len(missing); {
	case n == 0:
		return nil
	case n == 1:
		return fmt.Errorf("part %s is missing", missing[0])
	case n > mostNamed:
		missing = append(missing[:mostNamed], fmt.Sprintf("and %d more", n-mostNamed))
	}
	return fmt.Errorf("parts %s are missing", strings.Join(missing, ", "))
}

// Head returns the head of the run as a whole.
func (s Set) Head() Head {
	head := s[0].Head
	head.Shard = Shard{}
	return head
}

// Join writes the whole result, with the given merged state.
func (s Set) Join(ctx context.Context, w *Writer, state json.RawMessage) error {
	end := Progress{s[0].End.Units, s[0].End.Input, state}
	if w.Finished() {
		if old := w.Resumed(); old.Units != end.Units || old.Input != end.Input {
			return Foreign(fmt.Errorf("%s was made from other input", w.Name()))
		}
		return nil
	}
	w.restart()
	readers := make([]*reader, len(s))
	for i, part := range s {
		file, err := os.Open(part.Name)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }() // it was only read
		readers[i], err = newReader(part.Name, file)
		if err != nil {
			return err
		}
	}
	if err := interleave(ctx, w, readers); err != nil {
		return err
	}
	return w.Finish(end)
}

// interleave copies the units of all the readers in ascending order.
func interleave(ctx context.Context, w *Writer, readers []*reader) error {
	byUnit := func(a, b *reader) int { return a.unit - b.unit }
	readers = slices.DeleteFunc(readers, func(r *reader) bool { return r.unit < 0 })
	slices.SortFunc(readers, byUnit)
	for len(readers) > 0 {
		r := readers[0]
		if err := errors.Join(w.Add(r.unit, r.text.Bytes()), r.next(), ctx.Err()); err != nil {
			return err
		}
		readers = readers[1:]
		if r.unit >= 0 {
			at, _ := slices.BinarySearchFunc(readers, r, byUnit)
			readers = slices.Insert(readers, at, r)
		}
	}
	return nil
}
