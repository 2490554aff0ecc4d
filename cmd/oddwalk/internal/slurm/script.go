package slurm

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// words quotes text for sh. It separates a carriage return from a line feed after it,
// because sbatch refuses a script that has the two together.
func words(texts ...string) string {
	plain := regexp.MustCompile(`^[\w@%+=:,./-]+$`)
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = text
		if !plain.MatchString(text) {
			quoted[i] = "'" + strings.NewReplacer("'", `'\''`, "\r", "\r''").Replace(text) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// logOption sends Slurm's own messages, such as that of a time limit, to a log. A
// backslash in a pattern turns its symbols off, so such a folder goes without them.
func (s *submission) logOption(pattern string) string {
	if strings.Contains(s.folder, `\`) {
		return "--output=" + os.DevNull
	}
	return "--output=" + filepath.Join(strings.ReplaceAll(s.folder, "%", "%%"), pattern+".log")
}

// script returns a batch script. sbatch reads no #SBATCH line after the first
// command, so none can come from an argument.
func (s *submission) script(log, command string) string {
	return fmt.Sprintf("#!/bin/sh\nfolder=%s\nexec >>\"$folder/%s.log\" 2>&1\ncd %s || exit 2\nexec %s %s\n",
		words(s.folder), log, words(s.cwd), words(s.program), command)
}

// taskScript spells the number of parts out, since a second array has fewer tasks.
func (s *submission) taskScript() string {
	threads := `"${SLURM_CPUS_ON_NODE:-1}"`
	if s.Threads > 0 {
		threads = strconv.Itoa(s.Threads)
	}
	command := fmt.Sprintf(
		`%s --shard "$SLURM_ARRAY_TASK_ID/%d" --output "$folder/$SLURM_ARRAY_TASK_ID.part" --threads %s`,
		words(s.Head.Command...), s.Parts, threads)
	if s.Stdin != nil {
		command += ` <"$folder/` + stdinFile + `"`
	}
	return s.script("$SLURM_ARRAY_TASK_ID", command)
}

func (s *submission) mergeScript() string {
	command := []string{"merge", words("--output=" + s.Output)}
	for _, file := range s.partFiles() {
		command = append(command, `"$folder/`+filepath.Base(file)+`"`)
	}
	return s.script("merge", strings.Join(command, " "))
}
