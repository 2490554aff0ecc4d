package chain

import "fmt"

// Interval is the columns Lo..Hi that a row may take, counted from 1 and with both ends included.
type Interval struct{ Lo, Hi int }

// String writes the interval as Lo-Hi.
func (i Interval) String() string { return fmt.Sprintf("%d-%d", i.Lo, i.Hi) }
