package parts

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/oddwalk/oddwalk/internal/output"
)

// The marks that begin the first and the last line of a part.
const (
	headMark = "#oddwalk "
	endMark  = "#end "
)

const bufferBytes = 1 << 16

// A Writer writes a result or a part. It changes nothing until it is first given
// something to write, so a run that turns out to be another one does no harm.
type Writer struct {
	record record
	out    *bufio.Writer
	file   *output.File // nil for a stream
	at     checkpoint   // the last progress that was saved, with the length and checksum of all the text
	begun  bool         // the file has been changed

	replacement bool         // it comes from OpenReplacement
	old         *output.File // the result whose place the file takes once it is whole, or nil
}

// Stream returns a writer that cannot be resumed.
func Stream(out io.Writer, head Head) *Writer {
	head.Version = Version
	return &Writer{record: record{Head: head}, out: bufio.NewWriterSize(out, bufferBytes)}
}

// Open returns a writer that resumes the file at path if the same run began it. A file that holds
// anything else gives a [ForeignError], unless overwrite says to start afresh. A file that another
// run is writing is refused.
func Open(path string, head Head, overwrite bool) (*Writer, error) {
	w, err := openFile(path, head)
	if err != nil || overwrite {
		return w, err
	}
	if err := w.resume(); err != nil {
		w.file.Abandon()
		return nil, err
	}
	return w, nil
}

func openFile(path string, head Head) (*Writer, error) {
	var inputs []output.Use
	for name := range head.Inputs {
		if name != "-" {
			inputs = append(inputs, output.Use{Role: "an input", Path: name})
		}
	}
	if err := output.Check(inputs, []output.Use{{Role: "the output", Path: path}}); err != nil {
		return nil, err
	}
	file, err := output.Open(path)
	if err != nil {
		return nil, err
	}
	w := Stream(file, head)
	w.file = file
	return w, nil
}

// OpenReplacement is [Open] for a result that may replace any other, but only once it is whole. If path
// holds anything but the unfinished work of the same run, the text goes to a file beside it, whose name
// follows from the head, and [Writer.Finish] moves that to path. No record is left of a finished result.
func OpenReplacement(path string, head Head, overwrite bool) (*Writer, error) {
	w, err := openFile(path, head)
	if err != nil {
		return nil, err
	}
	beside := fmt.Sprintf("%s.partial-%08x", output.Target(path), uint32(Checksum(0).Add(encode(w.record.Head))))
	_, err = os.Stat(beside)
	begunBeside := err == nil
	if !begunBeside && w.resume() == nil && !w.Finished() {
		w.replacement = true
		if overwrite {
			w.restart()
		}
		return w, nil
	}
	old := w.file
	w, err = Open(beside, head, overwrite)
	if err != nil {
		old.Abandon()
		return nil, err
	}
	output.CopyMode(w.file.File, path)
	w.replacement = true
	w.old = old
	return w, nil
}

// restart forgets the progress that was resumed.
func (w *Writer) restart() {
	w.at = checkpoint{}
	w.record.Checkpoints = nil
}

// Name returns the path of the file that is being written, or "" for a stream.
func (w *Writer) Name() string {
	if w.file == nil {
		return ""
	}
	return w.file.Name()
}

func (w *Writer) isPart() bool { return w.record.Shard != Shard{} }

// opening returns the text that comes before the units.
func (w *Writer) opening() []byte {
	if !w.isPart() {
		return []byte(w.record.Preamble)
	}
	return slices.Concat([]byte(headMark), encode(w.record.Head), []byte(w.record.Preamble))
}

// closing returns the text that comes after the units.
func (w *Writer) closing(last checkpoint) []byte {
	if !w.isPart() {
		return nil
	}
	return append([]byte(endMark), encode(last)...)
}

// Resumed returns the progress from which the run goes on. Call it before writing.
func (w *Writer) Resumed() Progress { return w.at.Progress }

// Finished reports whether the file was complete when it was opened, or is now.
func (w *Writer) Finished() bool { return w.record.Finished }

// begin drops what follows the checkpoint, before the text that comes next is written. A fresh file
// gets its record before its first byte, so that it is known as ours whenever the run dies.
func (w *Writer) begin(next []byte) error {
	if w.begun {
		return nil
	}
	w.begun = true
	w.record.Finished = false
	var opening []byte
	if w.at.Bytes == 0 {
		opening = w.opening()
		if len(opening) > 0 {
			next = opening
		}
		w.noteStart(next)
	}
	if w.file != nil {
		if err := w.truncate(); err != nil {
			return err
		}
		if err := w.writeRecord(); err != nil {
			return err
		}
	}
	return w.put(opening)
}

func (w *Writer) noteStart(text []byte) {
	w.record.Start = slices.Clone(text[:min(len(text), startBytes)])
}

// truncate cuts the file back to the length in w.at, and goes on from there.
func (w *Writer) truncate() error {
	if err := w.file.Truncate(w.at.Bytes); err != nil {
		return err
	}
	w.out.Reset(w.file)
	_, err := w.file.Seek(w.at.Bytes, io.SeekStart)
	return err
}

func (w *Writer) put(text []byte) error {
	if w.file != nil || w.isPart() { // nothing reads the checksum of any other stream
		if w.at.Bytes == 0 && len(text) > 0 {
			w.noteStart(text)
		}
		w.at.Bytes += int64(len(text))
		w.at.Sum = w.at.Sum.Add(text)
	}
	_, err := w.out.Write(text)
	return err
}

// Add writes the text of a unit, in whole lines. Units come in ascending order.
func (w *Writer) Add(unit int, text []byte) error {
	if len(text) == 0 {
		return nil
	}
	if err := w.begin(text); err != nil {
		return err
	}
	if w.isPart() {
		if err := w.put(fmt.Appendf(nil, "#%d %d\n", unit, len(text))); err != nil {
			return err
		}
	}
	return w.put(text)
}

// Save sends on all that was added, and lets a later run resume from here.
func (w *Writer) Save(p Progress) error {
	if err := w.flush(p, false); err != nil {
		return err
	}
	return w.checkpoint(false)
}

// Finish is [Writer.Save] for the last time.
func (w *Writer) Finish(p Progress) error {
	unchanged := !w.begun && p.Units == w.at.Units && bytes.Equal(encode(p.State), encode(w.at.State))
	if w.record.Finished && unchanged && !w.isPart() { // a part may have lost its last line
		return nil
	}
	if err := w.flush(p, true); err != nil {
		return err
	}
	if w.replacement {
		return w.replace()
	}
	return w.checkpoint(true)
}

// flush puts all the text on the disk.
func (w *Writer) flush(p Progress, last bool) error {
	if err := w.begin(nil); err != nil {
		return err
	}
	w.at.Progress = p
	if last {
		w.out.Write(w.closing(w.at))
	}
	if err := w.out.Flush(); err != nil || w.file == nil {
		return err
	}
	return w.file.Sync()
}

// checkpoint records the progress that was flushed.
func (w *Writer) checkpoint(last bool) error {
	if w.file == nil {
		return nil
	}
	earlier := w.record.Checkpoints
	w.record.Checkpoints = append([]checkpoint{w.at}, earlier[:min(1, len(earlier))]...)
	w.record.Finished = last
	return w.writeRecord()
}

// replace leaves a finished replacement in its place, with no record.
func (w *Writer) replace() error {
	w.record.Finished = true
	if w.old == nil {
		return removeRecord(w.file.Name())
	}
	file, old := w.file, w.old
	w.file, w.old = nil, nil // Replace closes them
	if err := removeRecord(old.Name()); err != nil {
		return errors.Join(err, file.Close(), old.Close())
	}
	if err := file.Replace(old); err != nil {
		return err
	}
	return removeRecord(file.Name())
}

// Close releases the file, and removes it if it is new and was never used.
func (w *Writer) Close() error {
	if w.old != nil {
		defer w.old.Abandon()
	}
	switch {
	case w.file == nil:
		return nil
	case !w.begun:
		w.file.Abandon()
		return nil
	}
	return w.file.Close()
}
