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
