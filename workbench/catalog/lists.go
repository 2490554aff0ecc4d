package catalog

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/internal/work"
)

// readList reads a parameter such as 3,3,2 or 3^6 or 4,3^2,1.
func readList[T any](b *builder, p Param, parse func(string) (T, error)) ([]T, error) {
	text, err := b.text(p)
	if err != nil {
		return nil, err
	}
	var list []T
	for item := range strings.SplitSeq(text, ",") {
		if strings.TrimSpace(item) == "" {
			return nil, fmt.Errorf("--%s has an empty entry: write it like 3,3,2 or 3^2,2", p.Name)
		}
		for word := range strings.FieldsFuncSeq(item, unicode.IsSpace) {
			value, times, err := repeated(word, parse)
			if err != nil {
				return nil, fmt.Errorf("--%s: %w", p.Name, err)
			}
			if times > format.MaxVertices-len(list) {
				return nil, work.Limitf("--%s has more entries than the limit of %d", p.Name, format.MaxVertices)
			}
			list = append(list, slices.Repeat([]T{value}, times)...)
		}
	}
	return list, nil
}

// repeated reads VALUE or VALUE^TIMES.
func repeated[T any](word string, parse func(string) (T, error)) (value T, times int, err error) {
	text, count, repeats := strings.Cut(word, "^")
	value, err = parse(text)
	if err != nil || !repeats {
		return value, 1, err
	}
	// A count that is out of range comes back as the largest int, which the limit refuses.
	times, err = strconv.Atoi(count)
	if times < 0 || errors.Is(err, strconv.ErrSyntax) {
		return value, 0, fmt.Errorf("in %.40q, the number of repeats after ^ must be a whole number", word)
	}
	return value, times, nil
}

// counts reads a list of whole numbers.
func (b *builder) counts(p Param) ([]int, error) {
	return readList(b, p, func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if errors.Is(err, strconv.ErrRange) {
			return 0, fmt.Errorf("%.40s is out of range", text)
		}
		if err != nil {
			return 0, fmt.Errorf("%.40q is not a whole number", text)
		}
		return n, nil
	})
}

// fromFile reports whether the instance is given by a file, and not by the lists.
func (b *builder) fromFile(file Param, lists ...Param) (bool, error) {
	var names []string
	for _, p := range lists {
		names = append(names, "--"+p.Name)
	}
	choice := strings.Join(names, " and ") + ", or --" + file.Name
	switch {
	case b.has(file) && slices.ContainsFunc(lists, b.has):
		return false, flagErrorf("give %s, not both", choice)
	case !b.has(file) && !slices.ContainsFunc(lists, b.has):
		return false, flagErrorf("%s needs %s", b.Spec.Chain, choice)
	}
	return b.has(file), nil
}

// margins reads two lists into the instance's Rows and Cols.
func (b *builder) margins(rows, cols Param) (err error) {
	if b.Rows, err = b.counts(rows); err == nil {
		b.Cols, err = b.counts(cols)
	}
	return err
}
