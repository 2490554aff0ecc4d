// Package figure draws charts and state graphs as SVG, PNG or PDF. It knows
// nothing of chains: a caller describes a [Chart] or a [Network], and [Write]
// draws it, to the same bytes on every run.
//
// All text is plain, with no markup. Unicode's superscripts and subscripts, as in
// 10⁻²⁰ and λₘᵢₙ, are set as small raised or lowered letters.
package figure
