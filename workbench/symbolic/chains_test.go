package symbolic

import "testing"

// Glauber's solution of the Ising model on a cycle gives the gap.
func TestGapOfIsingCycles(t *testing.T) {
	for _, n := range []string{"3", "4", "5"} {
		instance := "ising --graph cycle:" + n + " --interaction (1,inf)"
		checkKnown(t, []known{{instance, "gap == 2/(n*(interaction^2+1))", "", ""}})
	}
}

func TestIsingAndBlocksAgreeWithValues(t *testing.T) {
	checkAgainstValues(t, 1, "ising --graph path:3 --interaction %s", "interaction", quantities)
	checkAgainstValues(t, 2, "independent-block --graph path:4 --radius 2 --fugacity %s", "fugacity", quantities)
}
