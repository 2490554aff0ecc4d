package catalog

import (
	"errors"
	"fmt"
	"maps"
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
	words, err := shellquote.Split(text)
	if err != nil {
		return Spec{}, fmt.Errorf("cannot read the instance %q: %w", text, err)
	}
	if len(words) == 0 {
		return Spec{}, errors.New("an instance is a chain and its flags, such as 'walk --graph cycle:5'")
	}
	kind, err := Lookup(words[0])
	if err != nil {
		return Spec{}, err
	}
	spec := Spec{kind.Name, map[string]string{}}
	for words = words[1:]; len(words) > 0; words = words[1:] {
		flag, isFlag := strings.CutPrefix(words[0], "--")
		if !isFlag {
			return Spec{}, fmt.Errorf("unexpected argument %q in the instance %q", words[0], text)
		}
		name, value, joined := strings.Cut(flag, "=")
		p, err := kind.Param(name)
		if err != nil {
			return Spec{}, err
		}
		switch _, repeated := spec.Flags[p.Name]; {
		case repeated:
			return Spec{}, fmt.Errorf("--%s is given twice", p.Name)
		case p.Value == "" && joined:
			return Spec{}, fmt.Errorf("--%s takes no value", p.Name)
		case p.Value == "":
			value = On
		case !joined && len(words) == 1:
			return Spec{}, fmt.Errorf("--%s needs a value", p.Name)
		case !joined:
			value, words = words[1], words[1:]
		}
		spec.Flags[p.Name] = value
	}
	return spec, nil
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
