// Package spectrum finds the eigenvalues of a chain's transition matrix P.
//
// The eigenvalues of a reversible chain are real, 1 = λ₁ ≥ λ₂ ≥ … ≥ λ_min ≥ −1,
// counted with multiplicity. [Extremes] finds λ₂ and λ_min of a matrix of any
// size, and [Ends.Certify] proves enclosures of them. [All] and [Top] list
// eigenvalues with their multiplicities. [Exact] works in fractions, and
// [CompareSecond] and [CompareSmallest] prove how an eigenvalue compares with a fraction.
//
// Whatever the transition graph proves is exact: 1 is an eigenvalue once for each
// closed class, and −1 once for each bipartite one. Other results are numerical,
// and come with a computed estimate of their error. The gaps 1 − λ₂ and 1 + λ_min
// keep their leading digits however small they are, on matrices of up to 2,600
// states and on many larger ones; otherwise a tiny gap is an interval.
//
// No result depends on the number of threads.
//
// # Reading the code
//
// Throughout, π is the stationary law, S = D^½ P D^−½ with D = diag(π) is the symmetric
// matrix that has the eigenvalues of a reversible P, and ε is 2^−52.
//
//   - Extreme eigenvalues: extremes.go calls solver.go, which runs lanczos.go on S
//     (symmetric.go) or on an inverse (inverse.go).
//   - All eigenvalues: list.go splits S into blocks (splitting.go), reduces each to a
//     tridiagonal matrix (dense.go) and bisects (bisect.go). Complex ones are in complex.go.
//   - Chains that are not reversible: irreversible.go takes the classes in turn, and gives a large
//     one to arnoldi_leading.go, which runs arnoldi.go from both sides. singular.go has [SingularGap].
//   - Proofs: certify.go for enclosures, and compare.go for comparisons.
//   - Exact eigenvalues: exact.go factors the polynomial of charpoly.go.
package spectrum
