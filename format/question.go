package format

// A Question is the error of a file that can be read in several ways, or that can be read
// only with an option that was not given.
type Question struct {
	// Cause says what is in doubt. It names no option, since callers spell those differently.
	Cause string
	// Answers has the settings of which any one settles the doubt.
	Answers []Setting
}

func (q *Question) Error() string { return q.Cause }

// A Setting is an option of a reader, such as "header", with a value, such as "yes".
// The value of a switch is empty.
type Setting struct{ Option, Value string }

// ask returns a [Question].
func ask(cause string, answers ...Setting) error { return &Question{Cause: cause, Answers: answers} }

// yesOrNo returns both settings of an option that is a [Choice].
func yesOrNo(option string) []Setting { return []Setting{{option, "yes"}, {option, "no"}} }

// Choice settles a question that a file may leave open.
type Choice int

// The zero Choice leaves the answer to the file.
const (
	Auto Choice = iota
	Yes
	No
)

// answers returns those that a choice leaves open, with false first.
func (c Choice) answers() []bool {
	return [][]bool{Auto: {false, true}, Yes: {true}, No: {false}}[c]
}

// yesOrDoubt returns Yes if that is sure, and otherwise Auto.
func yesOrDoubt(sure bool) Choice {
	if sure {
		return Yes
	}
	return Auto
}

// doubtOrNo returns Auto if Yes is possible, and otherwise No.
func doubtOrNo(possible bool) Choice {
	if possible {
		return Auto
	}
	return No
}
