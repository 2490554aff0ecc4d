package exercise

import (
	"regexp"
	"strings"
	"sync"
)

// This file spells the command lines of a sheet, for a POSIX shell.

// piped returns a command line that feeds some lines, which have no quotes, to a command.
func piped(lines []string, command string) string {
	return `printf '%s\n' '` + strings.Join(lines, "' '") + "' | " + command
}

// lineWidth is the most characters of a command that fit across a printed page.
const lineWidth = 80

// piecePattern matches a word of the shell with its quotes, after the flag or flags that it belongs to.
var piecePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)(--[a-z-]+ (?:--[a-z]+ )?)?('[^']*'|"[^"]*"|\\.|[^ '"\\])+`)
})

// wrap breaks a command into lines that a shell joins again. It keeps a flag with its value.
func wrap(command string) string {
	if len(command) <= lineWidth {
		return command
	}
	if input, rest, ok := strings.Cut(command, " | "); ok && strings.HasPrefix(command, "printf ") {
		return wrap(input) + " |\n" + wrap(rest)
	}
	pieces := piecePattern().FindAllString(command, -1)
	lines := []string{pieces[0]}
	for _, piece := range pieces[1:] {
		last := len(lines) - 1
		if len(lines[last])+len(piece)+len(`  \`) <= lineWidth {
			lines[last] += " " + piece
			continue
		}
		lines[last] += ` \`
		lines = append(lines, breakPiece("  "+piece)...)
	}
	return strings.Join(lines, "\n")
}

// breakPiece breaks a long list of topics after a comma, and a long matrix between its rows.
// It leaves anything else whole, such as the name of a file, where a break would change the meaning.
func breakPiece(piece string) (lines []string) {
	var after, ending, indent string
	switch {
	case strings.HasPrefix(piece, "  --topic "):
		after, ending = ",", `\`
	case strings.Contains(piece, "--matrix '["):
		after, indent = ";", "   "
	default:
		return []string{piece}
	}
	for len(piece)+len(` \`) > lineWidth {
		cut := strings.LastIndex(piece[:lineWidth-len(ending)-1], after) + 1
		if cut == 0 {
			break
		}
		lines = append(lines, piece[:cut]+ending)
		piece = indent + piece[cut:]
	}
	return append(lines, piece)
}
