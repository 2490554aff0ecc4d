package parts

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/docs/examples"
	"github.com/oddwalk/oddwalk/internal/output"
	"github.com/oddwalk/oddwalk/internal/work"
)

// maxKept bounds standard input that is read more than once.
const maxKept = 256 << 20

// Inputs lists what a run reads, so that a change to any of it is noticed.
type Inputs struct {
	Stdin io.Reader

	kept    []byte // standard input, if it is read more than once
	files   []string
	streams []string
}

// Add notes a file that may be read many times. Standard input, "-", is kept in memory.
func (in *Inputs) Add(name string) error {
	text := strings.TrimSpace(name)
	_, isExample := examples.Lookup(name)
	switch {
	case isExample && examples.Meant(name):
		return nil // a script that is part of the program
	case strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]"):
		return nil // a table that is spelt out
	case name == "-":
		return in.keepStdin()
	case output.IsStream(name):
		return fmt.Errorf("%s can be read only once, and is needed more often; give a plain file, or -", name)
	}
	in.files = append(in.files, name)
	_, err := os.Stat(name)
	return err
}

func (in *Inputs) keepStdin() error {
	err := in.AddStream("-")
	if err != nil {
		return err
	}
	in.kept, err = io.ReadAll(io.LimitReader(in.Stdin, maxKept+1))
	if len(in.kept) > maxKept {
		return work.Limitf("standard input is longer than the limit of %d MiB", maxKept>>20)
	}
	return err
}

// AddStream notes a pipe that is read just once. The run vouches for it as it
// passes, in [Progress].
func (in *Inputs) AddStream(name string) error {
	if slices.Contains(in.streams, name) {
		return fmt.Errorf("%s is given twice, but can be read only once", name)
	}
	in.streams = append(in.streams, name)
	return nil
}

// Kept returns the standard input that [Inputs.Add] kept, from its start.
func (in *Inputs) Kept() io.Reader { return bytes.NewReader(in.kept) }

// Digests returns the [Digest] of each input by its name, leaving out the streams.
func (in *Inputs) Digests() (map[string]string, error) {
	digests := map[string]string{}
	if in.kept != nil {
		digests["-"], _ = Digest(in.Kept()) // memory cannot fail
	}
	for _, name := range in.files {
		digest, err := DigestFile(name)
		if err != nil {
			return nil, err
		}
		digests[name] = digest
	}
	return digests, nil
}

// Handover returns the standard input that the run needs if it is made elsewhere, or
// nil for none. No other stream can be passed on.
func (in *Inputs) Handover() (io.Reader, error) {
	for _, name := range in.streams {
		if name != "-" {
			return nil, fmt.Errorf("a job cannot read %s; give a plain file, or -", name)
		}
	}
	switch {
	case in.kept != nil:
		return in.Kept(), nil
	case in.streams != nil:
		return in.Stdin, nil
	}
	return nil, nil
}

// Digest returns the SHA-256 of all that r holds.
func Digest(r io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, r)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// DigestFile is [Digest] for a file.
func DigestFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }() // it was only read
	return Digest(file)
}
