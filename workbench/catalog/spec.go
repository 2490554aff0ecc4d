package catalog

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

// On is the value of a switch that is given.
const On = "true"

// A Spec is an instance as it was typed.
type Spec struct {
	Chain string
	Flags map[string]string // by parameter name
}

// ParseSpec reads 'CHAIN flags', quoted as for a shell.
func ParseSpec(text string) (Spec, error) {
	kind, flags, err := ParseFlags(text, Kind.Params)
	if err != nil {
		return Spec{}, err
	}
	spec := Spec{kind.Name, map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		if len(flags[name]) > 1 {
			return Spec{}, fmt.Errorf("--%s is given twice", name)
		}
		spec.Flags[name] = flags[name][0]
	}
	return spec, nil
}

// ParseFlags is [ParseSpec] for a chain whose flags are those that params returns. It gives the
// values of each by its name, and so lets any but a switch be repeated.
func ParseFlags(text string, params func(Kind) []Param) (Kind, map[string][]string, error) {
	words, err := shellquote.Split(text)
	if err != nil {
		return Kind{}, nil, fmt.Errorf("cannot read the instance %q: %w", text, err)
	}
	if len(words) == 0 {
		return Kind{}, nil, errors.New("an instance is a chain and its flags, such as 'walk --graph cycle:5'")
	}
	kind, err := Lookup(words[0])
	if err != nil {
		return Kind{}, nil, err
	}
	flags := map[string][]string{}
	for words = words[1:]; len(words) > 0; words = words[1:] {
		flag, isFlag := strings.CutPrefix(words[0], "--")
		if !isFlag {
			return Kind{}, nil, fmt.Errorf("unexpected argument %q in the instance %q", words[0], text)
		}
		name, value, joined := strings.Cut(flag, "=")
		p, err := kind.paramAmong(params(kind), name)
		switch {
		case err != nil:
			return Kind{}, nil, err
		case p.Value == "" && flags[p.Name] != nil:
			return Kind{}, nil, fmt.Errorf("--%s is given twice", p.Name)
		case p.Value == "" && joined:
			return Kind{}, nil, fmt.Errorf("--%s takes no value", p.Name)
		case p.Value == "":
			value = On
		case !joined && len(words) == 1:
			return Kind{}, nil, fmt.Errorf("--%s needs a value", p.Name)
		case !joined:
			value, words = words[1], words[1:]
		}
		flags[p.Name] = append(flags[p.Name], value)
	}
	return kind, flags, nil
}

// With returns the spec with one flag set, or removed if the value is empty.
func (s Spec) With(name, value string) Spec {
	flags := map[string]string{}
	maps.Copy(flags, s.Flags)
	flags[name] = value
	if value == "" {
		delete(flags, name)
	}
	return Spec{s.Chain, flags}
}

// Words returns the arguments that name the instance on a command line.
func (s Spec) Words() []string {
	words := []string{s.Chain}
	kind, _ := Lookup(s.Chain) // an unknown chain has no flags to show
	for _, p := range kind.Params() {
		if value, ok := s.Flags[p.Name]; ok && p.Value == "" {
			words = append(words, "--"+p.Name)
		} else if ok {
			words = append(words, "--"+p.Name, value)
		}
	}
	return words
}

// String returns the words quoted for a shell. [ParseSpec] reads it back.
func (s Spec) String() string {
	interval, _, _ := s.Interval() // one that cannot be read is quoted as any other word
	words := s.Words()
	for i, word := range words {
		words[i] = shellquote.Join(word)
		// An interval is easier to read in quotes than with each bracket escaped.
		if interval != "" && strings.ContainsAny(word, "([") && !strings.Contains(word, "'") {
			words[i] = "'" + word + "'"
		}
	}
	return strings.Join(words, " ")
}
