package slurm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/internal/output"
	"github.com/oddwalk/oddwalk/workbench/parts"
)

// The files of the folder, besides the parts and the logs.
const (
	headFile  = "command.json"
	stdinFile = "stdin"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (s *submission) path(name string) string { return filepath.Join(s.folder, name) }

func (s *submission) part(index int) string { return s.path(fmt.Sprintf("%d.part", index)) }

func (s *submission) partFiles() []string {
	files := make([]string, s.Parts)
	for i := range files {
		files[i] = s.part(i + 1)
	}
	return files
}

// hasParts reports whether any task has begun. Until then the folder holds no work.
func (s *submission) hasParts() bool {
	entries, _ := os.ReadDir(s.folder) // a folder that is not there has none
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return strings.HasSuffix(e.Name(), ".part") })
}

func (s *submission) isPartFinished(index int) bool {
	if s.Overwrite { // a dry run has not removed it
		return false
	}
	_, err := parts.Check(s.part(index))
	return err == nil
}

// firstHead returns the head of part 1, by which the folder is known.
func (s *submission) firstHead() parts.Head {
	head := s.Head
	head.Version = parts.Version
	head.Shard = parts.Shard{Index: 1, Count: s.Parts}
	return head
}

// checkFolder refuses a folder that another command began.
func (s *submission) checkFolder() error {
	if err := s.compareFolder(); err != nil {
		return parts.Foreign(err)
	}
	return nil
}

func (s *submission) compareFolder() error {
	text, err := os.ReadFile(s.path(headFile))
	if errors.Is(err, fs.ErrNotExist) { // each part still refuses a command other than its own
		return s.describe()
	}
	if err != nil {
		return err
	}
	var theirs parts.Head
	if err := json.Unmarshal(text, &theirs); err != nil {
		return fmt.Errorf("%s: %w", s.path(headFile), err)
	}
	if theirs.Shard.Count != s.Parts {
		return fmt.Errorf("%s was begun with --slurm %d", s.folder, theirs.Shard.Count)
	}
	if err := s.firstHead().Matches(s.folder, theirs); err != nil || s.Stdin == nil {
		return err
	}
	given, errGiven := parts.Digest(s.Stdin)
	kept, errKept := parts.DigestFile(s.path(stdinFile))
	if err := errors.Join(errGiven, errKept); err != nil {
		return err
	}
	if given != kept {
		return fmt.Errorf("%s was begun with other standard input", s.folder)
	}
	return nil
}

// begin sets the folder up for a new run, once the cluster is known to allow it.
func (s *submission) begin(ctx context.Context) error {
	if s.DryRun != nil {
		return nil
	}
	if err := s.checkArrayLimit(ctx); err != nil {
		return err
	}
	if err := os.MkdirAll(s.folder, 0o777); err != nil {
		return err
	}
	if s.Overwrite {
		if err := s.clear(); err != nil {
			return err
		}
	}
	return s.describe()
}

// clear removes what an earlier run left in the folder.
func (s *submission) clear() error {
	entries, err := os.ReadDir(s.folder)
	ours := regexp.MustCompile(`^(command\.json|merge\.log|\d+\.(part|part\.oddwalk|log))$`)
	for _, e := range entries {
		if ours.MatchString(e.Name()) {
			err = errors.Join(err, os.Remove(s.path(e.Name())))
		}
	}
	return err
}

// describe writes the command, and its standard input if it reads that, into the folder.
func (s *submission) describe() error {
	if s.DryRun != nil {
		return nil
	}
	if s.Stdin != nil {
		err := output.WriteFile(s.path(stdinFile), func(w io.Writer) error {
			_, err := io.Copy(w, s.Stdin)
			return err
		})
		if err != nil {
			return err
		}
	}
	return output.WriteFile(s.path(headFile),
		func(w io.Writer) error { return json.NewEncoder(w).Encode(s.firstHead()) })
}
