package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/paths/coupling"
	"github.com/oddwalk/oddwalk/quantity"
)

func (s *sheet) influence(ctx context.Context, m *enumerate.Matrix) error {
	effects, err := coupling.Influence(ctx, m)
	if err != nil {
		return err
	}
	type row struct {
		Distance  int               `json:"distance"`
		Variation quantity.Quantity `json:"variation"`
		Site      string            `json:"site,omitempty"`
		Changed   string            `json:"changed,omitempty"`
	}
	rows := []row{}
	s.line("distance", "largest total variation at a site")
	for _, e := range effects {
		r, remark := row{Distance: e.Distance, Site: e.Site, Changed: e.Changed}, "no two boundaries differ at just one site"
		if e.Variation != nil {
			r.Variation, remark = quantity.Rat(e.Variation), fmt.Sprintf("at %s, when %s changes", e.Site, e.Changed)
		}
		rows = append(rows, r)
		s.line(slices.Concat([]string{strconv.Itoa(e.Distance)}, shown(r.Variation), []string{remark})...)
	}
	if len(rows) == 0 {
		s.note("no two sites are joined, so none has a boundary")
	}
	s.key("influence", rows)
	return nil
}
