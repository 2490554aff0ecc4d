// Package report turns an analysis into pictures: the figures of --plot, and one
// web page on which to explore a chain. It chooses what to show and how to say it.
// Package figure draws the figures, and package sketch the states.
package report
