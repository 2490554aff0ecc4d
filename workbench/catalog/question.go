package catalog

import (
	"errors"
	"fmt"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/oddwalk/oddwalk/format"
)

// WithAnswers adds to a [format.Question] the flags that would settle it, since a spec
// spells a reader's options as flags. Any other error is returned as it is.
func WithAnswers(err error) error {
	question, ok := errors.AsType[*format.Question](err)
	if !ok || len(question.Answers) == 0 {
		return err
	}
	flags := make([]string, len(question.Answers))
	for i, answer := range question.Answers {
		flags[i] = "--" + answer.Option
		if answer.Value != "" {
			flags[i] += " " + shellquote.Join(answer.Value)
		}
	}
	return fmt.Errorf("%w: give %s", err, strings.Join(flags, " or "))
}
