package main

import (
	"errors"

	"github.com/oddwalk/oddwalk/internal/work"
)

// remedies says, for each resource that has a limit, what a user of the command can do about it.
var remedies = map[work.Resource]string{
	work.States:   "raise --max-states, or use `oddwalk sample`, which needs no matrix",
	work.Listing:  "use `oddwalk sample`, which needs no matrix",
	work.Power:    "`oddwalk mixing --law` gives one row",
	work.Effort:   "raise --effort",
	work.Accuracy: "raise --error or --effort, or give --time-limit",
	work.Cells:    "give --format mtx, which is sparse",
}

// advised returns the message of an error, with the remedy if it is a limit that has one.
func advised(err error) string {
	limit, ok := errors.AsType[*work.LimitError](err)
	if !ok || remedies[limit.Resource] == "" {
		return err.Error()
	}
	return err.Error() + "; " + remedies[limit.Resource]
}
