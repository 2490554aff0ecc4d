package format

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// This file keeps the totals and means of a data frame from being taken for observations.

func isMean(name string) bool {
	return strings.EqualFold(name, "mean") || strings.EqualFold(name, "average")
}

// withoutSummaries drops a last row of totals or means, and refuses a frame that has one further up.
func (s *sheet) withoutSummaries(body []record) ([]record, error) {
	body, err := s.withoutRowOfTotals(body)
	if err != nil {
		return nil, err
	}
	body = s.withoutRowOfMeans(body)
	if i := findSummary(body); i >= 0 {
		const advice = "delete it and any like it, or give it another name if it is an observation"
		return nil, errorAt(body[i].line, "the row %s holds the sums or means of those above: %s", show(body[i].fields[0]), advice)
	}
	return body, nil
}

// findSummary returns the first row that is named as a total or a mean, if it is one; or else the last row,
// if that has nothing but sums; or else -1.
func findSummary(body []record) int {
	names := column(body, 0)
	if i := slices.IndexFunc(names, func(name string) bool { return isTotal(name) || isMean(name) }); i > 1 {
		isLevel := isMean(names[i]) && slices.Contains(names[i+1:], names[i]) // a rating, or a method among others
		if !isLevel && (holdsSums(body[i], body[:i]) || holdsMeans(body[i], body[:i])) {
			return i
		}
	}
	i := len(body) - 1
	isBare := names[i] == "" && !slices.ContainsFunc(body[i].fields, isText)
	exceedsOne := func(field string) bool { return math.Abs(approximate(field)) > 1 } // a 0 or a 1 is often a sum by chance
	if i > 1 && isBare && slices.ContainsFunc(body[i].fields, exceedsOne) && holdsSums(body[i], body[:i]) {
		return i
	}
	return -1
}

// withoutRowOfTotals drops the last row of a data frame if it, and no other, is named as a total.
// Such a row must be the sum in some column, since a name alone does not show that it is no observation.
func (s *sheet) withoutRowOfTotals(body []record) ([]record, error) {
	last := body[len(body)-1]
	above := body[:len(body)-1]
	j := slices.IndexFunc(last.fields, isTotal)
	if j < 0 || len(above) == 0 || slices.ContainsFunc(column(above, j), isTotal) {
		return body, nil
	}
	for k, field := range last.fields {
		total := columnSum(above, k)
		if isNumber(field) && math.Abs(total-approximate(field)) < 1e-6*math.Abs(total) {
			s.notes = append(s.notes, fmt.Sprintf("line %d holds totals, and was left out", last.line))
			return above, nil
		}
	}
	return nil, errorAt(last.line, "the row %s holds no sum: delete or rename it", show(last.fields[j]))
}

// withoutRowOfMeans drops the last row of a data frame if it is named as the mean, and holds the means.
// "Average" alone may be a rating.
func (s *sheet) withoutRowOfMeans(body []record) []record {
	last, above := body[len(body)-1], body[:len(body)-1]
	named := len(above) > 1 && isMean(last.fields[0]) && repeated(column(body, 0)) < 0
	if !named || !holdsMeans(last, above) {
		return body
	}
	s.notes = append(s.notes, fmt.Sprintf("line %d holds means, and was left out", last.line))
	return above
}

func holdsSums(row record, above []record) bool  { return isNearSumsOver(row, above, 1) }
func holdsMeans(row record, above []record) bool { return isNearSumsOver(row, above, len(above)) }

// isNearSumsOver says whether a row has numbers, and each is near the sum of those above it over a divisor.
func isNearSumsOver(row record, above []record, divisor int) bool {
	const rounding = 0.02
	for j, field := range row.fields {
		if !isNumber(field) {
			continue
		}
		summary := columnSum(above, j) / float64(divisor)
		if !(math.Abs(summary-approximate(field)) <= rounding*math.Abs(summary)) {
			return false
		}
	}
	return slices.ContainsFunc(row.fields, isNumber)
}

func columnSum(rows []record, j int) (total float64) {
	for _, row := range rows {
		total += approximate(row.fields[j])
	}
	return total
}
