package main

import (
	"errors"
	"fmt"

	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/sample"
	"github.com/oddwalk/oddwalk/workbench"
)

// remedies says, for each resource that has a limit, what a user of the command can do about it.
var remedies = map[work.Resource]string{
	work.States:                 "raise --max-states, or use `oddwalk sample`, which needs no matrix",
	work.Listing:                "use `oddwalk sample`, which needs no matrix",
	work.Power:                  "`oddwalk mixing --law` gives one row",
	work.Effort:                 "raise --effort",
	work.Accuracy:               "raise --error or --effort, or give --time-limit",
	work.Work:                   "--time-limit allows more work",
	workbench.LimitOfSteps:      "raise --steps",
	workbench.LimitOfTrueValues: "`oddwalk mixing` goes further",
	sample.LimitProof:           "--unproved runs on diagnostics alone, and may be wrong",
	work.Cells:                  "give --format mtx, which is sparse",
}

// advised returns the message of an error, with the remedy if it is a limit that has one.
func advised(err error) string {
	limit, ok := errors.AsType[*work.LimitError](err)
	if !ok || remedies[limit.Resource] == "" {
		return err.Error()
	}
	return err.Error() + "; " + remedies[limit.Resource]
}

// adviseIn adds the remedy to each note on a limit that has one.
func adviseIn(notes workbench.Notes) {
	for i, note := range notes {
		if remedy := remedies[note.Limit]; remedy != "" {
			notes[i] = workbench.Note{Text: note.Text + "; " + remedy, Minor: note.Minor}
		}
	}
}

// flagged spells the part of a request that an error names as its flag.
func flagged(err error) error {
	if fault, ok := errors.AsType[*workbench.RequestError](err); ok {
		return fmt.Errorf("--%s: %w", fault.Part, fault.Err)
	}
	return err
}
