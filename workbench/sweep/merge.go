package sweep

import (
	"encoding/json"
	"fmt"

	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/parts"
)

// Merged returns the summary of all the parts of a sweep. It refuses parts whose
// lines, put together, would spell a condition in two ways.
func Merged(set parts.Set) (*Summary, error) {
	var whole *Summary
	spelt := map[bool]string{} // a part that has conditions, by whether they are in capitals
	for _, part := range set {
		s := new(Summary)
		err := json.Unmarshal(part.End.State, s)
		otherColumns := whole != nil && len(s.Columns) != len(whole.Columns)
		if err != nil || s.Troubles == nil || s.Verdicts == nil || otherColumns {
			return nil, fmt.Errorf("%s has a damaged summary", part.Name)
		}
		if s.hasConditionValues() {
			spelt[s.Capitals] = part.Name
		}
		if whole == nil {
			whole = s
			whole.Version = workbench.Version()
		} else {
			whole.merge(s)
		}
	}
	if len(spelt) > 1 {
		return nil, fmt.Errorf("%s was begun by an earlier oddwalk and writes true and false, "+
			"but %s writes TRUE and FALSE; delete %[1]s and run it again", spelt[false], spelt[true])
	}
	return whole, nil
}

// merge takes in the summary of other rows of the same sweep.
func (s *Summary) merge(other *Summary) {
	if other.hasConditionValues() {
		s.Capitals = other.Capitals
	}
	s.Rows += other.Rows
	s.LeftOut += other.LeftOut
	s.Vacuous += other.Vacuous
	s.WhereMissing += other.WhereMissing
	mergeTallies(s.Troubles, other.Troubles)
	mergeTallies(s.Verdicts, other.Verdicts)
	for i, theirs := range other.Columns {
		s.Columns[i].merge(theirs)
	}
}

func mergeTallies[K comparable](into, from map[K]Tally) {
	for kind, theirs := range from {
		ours := into[kind]
		into[kind] = Tally{ours.Count + theirs.Count, firstOf(ours.First, theirs.First)}
	}
}

func (col *Column) merge(other *Column) {
	col.Count += other.Count
	col.True += other.True
	col.Wide += other.Wide
	col.Least = firstOf(col.Least, other.Least)
	col.Most = firstOf(col.Most, other.Most)
	for _, series := range other.Series {
		for _, p := range series.Points {
			col.addPoint(series.Label, p)
		}
	}
}

// firstOf returns the case that ranks first.
func firstOf(a, b *Case) *Case {
	if b.before(a) {
		return b
	}
	return a
}
