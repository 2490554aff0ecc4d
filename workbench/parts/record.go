package parts

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/oddwalk/oddwalk/internal/output"
)

// A record is what is kept beside a result, so that its run can be resumed.
type record struct {
	Head
	Start       []byte       `json:"start,omitempty"` // the first bytes, by which a file with no preamble is known
	Finished    bool         `json:"finished"`
	Checkpoints []checkpoint `json:"checkpoints"` // the latest first
}

// startBytes is the most bytes in a record's Start.
const startBytes = 24

// A ForeignError says that a place holds something other than the work of this run, which
// therefore cannot go on from it.
type ForeignError struct{ Cause error }

func (e *ForeignError) Error() string { return e.Cause.Error() }

func (e *ForeignError) Unwrap() error { return e.Cause }

// Foreign returns a [ForeignError].
func Foreign(cause error) error { return &ForeignError{cause} }

func recordName(result string) string { return result + output.RecordSuffix }

// readRecord returns the record of a result, and reports whether it has one.
func readRecord(result string) (record, bool) {
	var r record
	text, err := os.ReadFile(recordName(result))
	if err != nil || json.Unmarshal(text, &r) != nil {
		return record{}, false
	}
	return r, r.Version >= 1
}

// removeRecord removes the record of a result, but no other file that has its name.
func removeRecord(result string) error {
	if _, ok := readRecord(result); !ok {
		return nil
	}
	return os.Remove(recordName(result))
}

func (w *Writer) writeRecord() error {
	return output.WriteFile(recordName(w.file.Name()), func(out io.Writer) error {
		_, err := out.Write(encode(w.record))
		return err
	})
}

// resume sets the writer to go on from the file's latest checkpoint, or says why it cannot.
func (w *Writer) resume() error {
	info, err := w.file.Stat()
	if err != nil {
		return err
	}
	// An empty file has nothing to lose, but its record may hold work that gave no text.
	if err := w.resumeFrom(info.Size()); err != nil && info.Size() > 0 {
		return Foreign(err)
	}
	return nil
}

func (w *Writer) resumeFrom(size int64) error {
	name := w.file.Name()
	old, ok := readRecord(name)
	if !ok {
		return fmt.Errorf("%s exists, and has no record %s of the run that wrote it", name, recordName(name))
	}
	if err := w.record.Matches(name, old.Head); err != nil {
		return err
	}
	changed := fmt.Errorf("%s has been changed since oddwalk wrote it", name)
	start := w.opening()
	if len(old.Start) > len(start) {
		start = old.Start
	}
	start = start[:min(int64(len(start)), size)]
	if !w.beginsWith(int64(len(start)), Checksum(0).Add(start)) {
		return changed
	}
	// A crash of the machine can leave the file shorter than a checkpoint. Then an
	// earlier one serves, or else the run begins again.
	for i, c := range old.Checkpoints {
		if c.Bytes > size {
			continue
		}
		finished := i == 0 && old.Finished
		extended := finished && size > c.Bytes+int64(len(w.closing(c)))
		if extended || !w.beginsWith(c.Bytes, c.Sum) {
			return changed
		}
		w.at = c
		w.record.Start = old.Start
		w.record.Checkpoints = old.Checkpoints[i:]
		w.record.Finished = finished
		break
	}
	return nil
}

func (w *Writer) beginsWith(length int64, want Checksum) bool {
	var sum Checksum
	_, err := io.Copy(&sum, io.NewSectionReader(w.file, 0, length))
	return err == nil && sum == want
}
