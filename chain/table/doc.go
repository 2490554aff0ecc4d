// Package table has the chains on matrices with given row and column sums. Each is
// uniform, but for [Hypergeometric]. A row or column whose sum is zero still counts when
// two are chosen, and a chain with fewer than two to choose from never moves.
//
// Tables of counts are listed in lexicographic order, read row by row. Matrices of
// 0 and 1 are listed row by row too, but each row ranks the columns by the ones that
// they still need, most first and then from the left, and takes its choices in
// lexicographic order of rank. So the first state is that of Ryser's greedy rule.
//
// A matrix may have 2^24 rows and as many columns, sums up to 2^38 and 2^26 entries
// that are not zero. Its states can be listed if it has at most 2^25 cells. A walker's
// memory is linear in the lines and the entries that are not zero. A step takes
// constant expected time, except that Curveball reads both rows.
package table
