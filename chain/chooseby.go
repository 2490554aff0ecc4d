package chain

// ChooseBy is Choose(law()) for a law that is dear to make, and from which draw can draw exactly
// by other means. It makes the law only if the dice are fated.
func (d *Dice) ChooseBy(law func() *Weights, draw func() int) int {
	if d.fate != nil {
		return d.fate.Choose(law())
	}
	return draw()
}
