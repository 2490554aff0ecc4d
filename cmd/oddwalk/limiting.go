package main

import (
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/quantity"
)

// An end says which end of the spectrum limits mixing, as JSON names it.
type end string

const (
	unknownEnd end = ""
	topEnd     end = "second_largest"
	bottomEnd  end = "smallest"
	bothEnds   end = "both"
)

// limitingEnd returns the end with the smaller gap, given 1−λ₂ and 1+λ_min. Only their
// order counts, so −λ₂ and λ_min serve too.
func limitingEnd(top, bottom quantity.Quantity) end {
	switch {
	case below(top, bottom):
		return topEnd
	case below(bottom, top):
		return bottomEnd
	case quantity.Equal(top, bottom) == quantity.True:
		return bothEnds
	}
	return unknownEnd
}

// remark returns what stands beside the eigenvalue at one end.
func (limiting end) remark(at end) string {
	if limiting == at || limiting == bothEnds {
		return "limits mixing"
	}
	return ""
}

// orNull returns the end for JSON.
func (limiting end) orNull() *end {
	if limiting == unknownEnd {
		return nil
	}
	return &limiting
}

var limitSentences = map[end]string{
	topEnd:     "λ₂ limits this chain: λ_min is farther from −1 than λ₂ is from 1.",
	bottomEnd:  "λ_min limits this chain: it is nearer to −1 than λ₂ is to 1.",
	bothEnds:   "λ₂ and λ_min limit this chain equally.",
	unknownEnd: "λ₂ and −λ_min are too close to tell which limits this chain.",
}

// explainLimit returns the limiting end and a sentence. Structure comes first, since
// it says whether laziness can help.
func explainLimit(m *enumerate.Matrix, second, smallest quantity.Quantity) (end, string) {
	switch {
	case second.IsNull() || smallest.IsNull():
		return unknownEnd, ""
	case !m.Irreducible():
		return topEnd, "λ₂ = 1 limits this chain: it is reducible, and laziness cannot mend that."
	case !m.Ergodic():
		return bottomEnd, "λ_min = −1 limits this chain: it is bipartite, so no odd walk exists."
	}
	limiting := limitingEnd(second.Neg(), smallest)
	return limiting, limitSentences[limiting]
}
