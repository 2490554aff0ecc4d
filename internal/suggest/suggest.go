// Package suggest words the error for a misspelt name.
package suggest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known name that word most likely means, if any is near.
func Nearest(word string, known []string) (string, bool) {
	if len(known) == 0 || len(word) > 100 {
		return "", false
	}
	word = strings.ToLower(word)
	distance := func(name string) int { return levenshtein.ComputeDistance(word, strings.ToLower(name)) }
	nearest := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
	// A word of three letters is one slip from too many others for that to mean anything.
	if distance(nearest) <= (len(word)-1)/3 {
		return nearest, true
	}
	for i := 1; i < len(word); i++ {
		swapped := word[:i-1] + word[i:i+1] + word[i-1:i] + word[i+1:]
		if slices.Contains(known, swapped) {
			return swapped, true
		}
	}
	i := slices.IndexFunc(known, func(name string) bool {
		return strings.HasPrefix(name, word) && (len(word) >= 4 || len(word) == 3 && len(name) == 4)
	})
	return known[max(i, 0)], i >= 0
}

// Unknown returns the error for a word that is not a known name of its kind. It
// suggests the nearest name, or lists them all.
func Unknown(kind, word string, known []string) error {
	if nearest, ok := Nearest(word, known); ok {
		return nearMiss(fmt.Sprintf("unknown %s %.60q; did you mean %s?", kind, word, nearest))
	}
	return fmt.Errorf("unknown %s %.60q; choose from %s", kind, word, strings.Join(known, ", "))
}

// A nearMiss is an error of [Unknown] that suggests a name.
type nearMiss string

func (e nearMiss) Error() string { return string(e) }

// IsNear reports whether an error of [Unknown] suggests a name.
func IsNear(err error) bool { return errors.As(err, new(nearMiss)) }
