package sketch

import (
	"math"
	"strconv"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// A board is rows of square cells, laid out to fit a picture.
type board struct {
	rows, cols int
	side       float64
	*Picture
}

func newBoard(rows, cols int, caption string) board {
	side := 0.88 / float64(max(rows, cols, 2))
	return board{rows, cols, side, &Picture{Height: max(0.36, side*float64(rows)+0.12), Caption: caption}}
}

func (b board) centre(row, col int) Point {
	fromMiddle := Point{float64(col) - float64(b.cols-1)/2, float64(row) - float64(b.rows-1)/2}
	return Point{0.5, b.Height / 2}.plus(fromMiddle.times(b.side))
}

func (b board) tile(row, col int, ink Ink) Shape {
	return spot(Tile, ink, b.centre(row, col), 0.45*b.side)
}

// rules returns the lines round the cells. Unlike tiles, they let the shade of a card be seen.
func (b board) rules() (lines []Shape) {
	corner := func(row, col int) Point { return b.centre(row, col).minus(Point{b.side / 2, b.side / 2}) }
	for row := range b.rows + 1 {
		lines = append(lines, straight(corner(row, 0), corner(row, b.cols)).inked(Faint, 0.05*b.side))
	}
	for col := range b.cols + 1 {
		lines = append(lines, straight(corner(0, col), corner(b.rows, col)).inked(Faint, 0.05*b.side))
	}
	return lines
}

func (b board) entry(row, col int, text string) Shape {
	return label(text, Strong, b.centre(row, col), 0.75*b.side, 0.8*b.side)
}

// beside labels each row, on the left if side is −1 and on the right if it is 1.
func (b board) beside(side float64, name func(row int) string) {
	for row := range b.rows {
		text := label(clip(name(row), 10), Strong, b.centre(row, 0), min(0.07, 0.7*b.side), 0.27)
		reach := b.side*float64(b.cols)/2 + 0.02 + text.width()/2
		text.Points[0][0] = 0.5 + side*reach
		b.Labels = append(b.Labels, text)
	}
}

// along labels each column, above if side is −1 and below if it is 1.
func (b board) along(side float64, name func(col int) string) {
	for col := range b.cols {
		at := Point{b.centre(0, col)[0], b.Height/2 + side*(b.side*float64(b.rows)/2+0.05)}
		b.Labels = append(b.Labels, label(clip(name(col), 10), Strong, at, 0.07, 0.95*b.side))
	}
}

func permutation(in *catalog.Instance, kind *space.Permutation) *Picture {
	n, _ := kind.Cells()
	if n > maxSide {
		return nil
	}
	b := newBoard(n, n, "A state is a permutation: a dot in each row and each column, on the shaded cells.")
	for cell := range n * n {
		if kind.Allowed(cell/n, cell%n) {
			b.Base = append(b.Base, b.tile(cell/n, cell%n, Faint))
		}
	}
	b.along(-1, kind.Label)
	b.beside(-1, func(row int) string {
		if in.Restrictions != nil && in.Restrictions.RowNames != nil {
			return in.Restrictions.RowNames[row]
		}
		return strconv.Itoa(row + 1)
	})
	b.state = func(s chain.State) (shapes []Shape) {
		for row := range n {
			shapes = append(shapes, spot(Disc, Chosen, b.centre(row, s.At(row)), 0.38*b.side))
		}
		return shapes
	}
	return b.Picture
}

func table(in *catalog.Instance, kind *space.Table) *Picture {
	if max(kind.Rows, kind.Cols) > maxSide {
		return nil
	}
	b := newBoard(kind.Rows, kind.Cols, "A state is a table with these sums for its rows and columns.")
	b.Base = b.rules()
	if len(in.Rows) == kind.Rows && len(in.Cols) == kind.Cols {
		b.beside(1, func(row int) string { return strconv.Itoa(in.Rows[row]) })
		b.along(1, func(col int) string { return strconv.Itoa(in.Cols[col]) })
	}
	if kind.RowNames != nil {
		b.beside(-1, graphs.Labels(kind.RowNames).At)
	}
	if kind.ColNames != nil {
		b.along(-1, graphs.Labels(kind.ColNames).At)
	}
	if kind.Top == 1 {
		b.Caption += " A marked cell holds 1."
	}
	b.state = func(s chain.State) (shapes []Shape) {
		for cell := range kind.Rows * kind.Cols {
			row, col := cell/kind.Cols, cell%kind.Cols
			if kind.Top != 1 {
				shapes = append(shapes, b.entry(row, col, strconv.Itoa(s.At(cell))))
			} else if s.At(cell) == 1 {
				shapes = append(shapes, spot(Tile, Chosen, b.centre(row, col), 0.28*b.side))
			}
		}
		return shapes
	}
	return b.Picture
}

// items draws a set of items as tiles, each with its weight.
func items(in *catalog.Instance, n int) *Picture {
	if n > maxVertices {
		return nil
	}
	cols := max(1, int(math.Ceil(math.Sqrt(1.5*float64(n)))))
	b := newBoard((n+cols-1)/cols, cols,
		"A state is a set of items, drawn in colour. Each shows its weight, and they are numbered from 0, row by row.")
	name := func(item int) string {
		if item < len(in.Weights) {
			return clip(in.Weights[item].RatString(), 8)
		}
		return strconv.Itoa(item)
	}
	for item := range n {
		b.Base = append(b.Base, b.tile(item/cols, item%cols, Faint), b.entry(item/cols, item%cols, name(item)))
	}
	b.state = func(s chain.State) (shapes []Shape) {
		for _, e := range s {
			text := b.entry(e.Cell/cols, e.Cell%cols, name(e.Cell))
			text.Ink = OnColour
			shapes = append(shapes, b.tile(e.Cell/cols, e.Cell%cols, FirstHue), text)
		}
		return shapes
	}
	return b.Picture
}
