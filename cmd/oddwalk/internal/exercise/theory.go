package exercise

// The definitions and theorems that problems recall, so that each can be handed out alone.
const (
	detailedBalance paragraph = "$P(x,y)$ is the probability of a step from $x$ to $y$. A law $π$ is stationary " +
		"if $πP = π$. It is in detailed balance if $π(x)P(x,y) = π(y)P(y,x)$ for all $x$ and $y$, and then it " +
		"is stationary and the chain is called reversible."

	classesAndPeriod paragraph = "The transition graph has an arrow $x → y$ wherever $P(x,y) > 0$. Two states " +
		"are in the same class if each can be reached from the other, and a class is closed if no arrow leaves " +
		"it. A chain with one class is irreducible. Its period is then the greatest common divisor of the " +
		"lengths of its closed walks, and it is aperiodic if that is $1$. The law $Pᵗ(x,·)$ after $t$ steps " +
		"from $x$ tends to the stationary law $π$ if the chain is irreducible and aperiodic; its average over " +
		"time does so whatever the period."

	eigenvalueNames paragraph = "The largest eigenvalue of $P$ is $1$, the next is $λ₂$, and the smallest is $λ_min$."

	traceAndDeterminant paragraph = "The sum of the eigenvalues is the trace $tr P$, and their product is the " +
		"determinant $det P$."

	absoluteGapRate paragraph = "The distance from the stationary law falls in the long run by the factor " +
		"$max(λ₂, |λ_min|)$ at each step, so a chain with a larger absolute gap is faster. $I$ is the identity " +
		"matrix."

	flowNotation paragraph = "For a reversible chain with the transition matrix $P$ and the stationary law $π$, " +
		"the flow from $x$ to $y$ is $Q(x,y) = π(x)P(x,y)$."

	cheegerInequality paragraph = "The ratio of a set $S$ is $Φ_S = Q(S,Sᶜ)/π(S)$, where $Q(S,Sᶜ)$ is the total " +
		"flow out of $S$. The conductance $Φ$ is the least ratio of a set with $0 < π(S) ≤ 1/2$. Cheeger’s " +
		"inequality says that $Φ²/2 ≤ 1 − λ₂ ≤ 2Φ$."

	oddWalkBound paragraph = "Give each state $x$ a closed walk $wₓ$ with an odd number $|wₓ|$ of steps. The " +
		"load of a directed transition $e$ is the sum of $π(x)|wₓ|/Q(e)$ over all its uses by these walks. If " +
		"$η$ is the largest load, then $λ_min ≥ −1 + 2/η$."

	poincareInequality paragraph = "The load of a directed transition $e$ is the sum of $π(x)π(y)|γ_xy|/Q(e)$ " +
		"over the paths that use it, where $|γ_xy|$ is the number of steps. The congestion $ρ$ is the largest " +
		"load, and Poincaré’s inequality says that $1 − λ₂ ≥ 1/ρ$."

	relaxationTime paragraph = "The relaxation time is one over the absolute gap $1 − max(λ₂, |λ_min|)$."

	mixingTime paragraph = "The total variation distance between two laws is half the sum of their absolute " +
		"differences. Let $d(t)$ be that distance between the stationary law $π$ and the law after $t$ steps, " +
		"from the worst start. It never grows, and the mixing time $τ(ε)$ is the least $t$ with $d(t) ≤ ε$."

	couplingLemma paragraph = "A coupling moves two copies $Xₜ$ and $Yₜ$ together, so that each alone follows " +
		"the chain; $X′$ and $Y′$ are their states after the next move. The coupling lemma says that $d(t)$ is " +
		"at most the largest value of $Pr(Xₜ ≠ Yₜ)$ over all pairs of starts."

	pathCouplingTheorem paragraph = "The path coupling theorem says that if one step multiplies the expected " +
		"distance of each neighbouring pair by at most $β$, then some coupling does so for every pair."

	sampleShare paragraph = "If an event has probability $r$, then the share of $s$ independent trials in which " +
		"it happens has mean $r$ and variance $r(1 − r)/s$."

	firstStep paragraph = "Let $h(x)$ be the mean number of steps from $x$ until the chain is in a target. Then " +
		"$h = 0$ on the target, and elsewhere the first step gives $h(x) = 1 + ∑_y P(x,y)h(y)$, where $P$ is " +
		"the transition matrix. If every state can reach the target, these equations have just one solution."

	kacFormula paragraph = "Kac’s formula says that an irreducible chain with the stationary law $π$ returns to " +
		"$x$ after $1/π(x)$ steps on average, where staying put counts as a return."

	closedClass paragraph = "A closed class is a set of states that can all reach each other, and that the " +
		"chain never leaves."
)
