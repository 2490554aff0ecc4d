package main

import (
	"slices"
	"strings"
	"testing"
)

// A flag that is missing from outputFlags would be taken for an input, and so could write over one.
func TestEveryFlagThatWritesIsKnownAsAnOutput(t *testing.T) {
	for _, cmd := range commands() {
		for _, option := range cmd.options {
			p := option.param()
			verb, _, _ := strings.Cut(p.Usage, " ")
			writes := (verb == "write" || verb == "draw") && (p.Value == "FILE" || p.Value == "PATH")
			if writes != slices.Contains(outputFlags, p.Name) {
				t.Errorf("%s --%s (%s) disagrees with outputFlags", cmd.name, p.Name, p.Usage)
			}
		}
	}
}
