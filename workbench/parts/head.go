package parts

import (
	"encoding/json"
	"fmt"
	"hash/crc64"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
)

// Version is that of the formats of records and parts.
const Version = 1

// A Head says which run a result comes from.
type Head struct {
	Version int `json:"version"`
	// Command has the arguments that decide the result, from the command's name on.
	Command []string `json:"command"`
	// Inputs has the [Digest] of each file that the command names.
	Inputs   map[string]string `json:"inputs,omitempty"`
	Shard    Shard             `json:"shard,omitzero"`
	Preamble string            `json:"preamble,omitempty"`
}

// checkVersion refuses the head of a file that a later release wrote.
func (h Head) checkVersion(name string) error {
	if h.Version > Version {
		return fmt.Errorf("%s has format version %d, which needs a newer oddwalk", name, h.Version)
	}
	return nil
}

// Matches returns an error that says how the run that wrote a file differs from this one.
func (h Head) Matches(name string, theirs Head) error {
	if err := theirs.checkVersion(name); err != nil {
		return err
	}
	switch {
	case !alike(h.Command, theirs.Command):
		return fmt.Errorf("%s comes from another command, `oddwalk %s`", name, shellquote.Join(theirs.Command...))
	case !alike(h.Inputs, theirs.Inputs):
		return fmt.Errorf("%s was made from other contents of the input files", name)
	case h.Shard != theirs.Shard:
		return fmt.Errorf("%s is %s, not %s", name, theirs.Shard.describe(), h.Shard.describe())
	case !alike(h.Preamble, theirs.Preamble):
		return fmt.Errorf("%s has other columns", name)
	}
	return nil
}

// alike compares values as a record holds them, which is not byte for byte if they are not UTF-8.
func alike[T any](a, b T) bool {
	stored := func(x T) string {
		var back T
		_ = json.Unmarshal(encode(x), &back) // it was just written
		return strings.ReplaceAll(string(encode(back)), "{}", "null")
	}
	return stored(a) == stored(b)
}

// encode returns one line of JSON, for the plain data of this package.
func encode[T any](value T) []byte {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return []byte(line.String())
}

// A Checksum is a running CRC-64. It is there to notice accidents.
type Checksum uint64

// Add returns the checksum with more text.
func (c Checksum) Add(text []byte) Checksum {
	return Checksum(crc64.Update(uint64(c), crc64.MakeTable(crc64.ECMA), text))
}

// Write adds text to the checksum itself. It never fails.
func (c *Checksum) Write(text []byte) (int, error) {
	*c = c.Add(text)
	return len(text), nil
}

// Progress is how far a run has come.
type Progress struct {
	Units int `json:"units"` // those before this one are done, or are another shard's
	// Input is the checksum of what those units were made from, if that is a stream.
	Input Checksum `json:"input,string"`
	// State is what the command needs besides the text, such as a summary.
	State json.RawMessage `json:"state,omitempty"`
}

// A checkpoint is progress, with the length and the checksum of the file at that point.
type checkpoint struct {
	Progress
	Bytes int64    `json:"bytes"`
	Sum   Checksum `json:"sum,string"`
}

// A Shard is part Index of Count, counted from 1. The zero value is the whole.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// MaxShards is the most parts that a run can have.
const MaxShards = 100_000

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) {
	a, b, _ := strings.Cut(text, "/")
	index, errIndex := strconv.Atoi(a)
	count, errCount := strconv.Atoi(b)
	shard := Shard{index, count}
	if errIndex != nil || errCount != nil || !shard.valid() {
		return Shard{}, fmt.Errorf("%q is not I/N with 1 ≤ I ≤ N ≤ %d", text, MaxShards)
	}
	return shard, nil
}

func (s Shard) valid() bool { return 1 <= s.Index && s.Index <= s.Count && s.Count <= MaxShards }

func (s Shard) describe() string {
	if s.Count == 0 {
		return "a whole result"
	}
	return fmt.Sprintf("part %d/%d", s.Index, s.Count)
}
