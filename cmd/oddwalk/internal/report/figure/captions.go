package figure

import (
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	titleSize, labelSize, smallSize vg.Length = 11, 10, 9
	leading                                   = 1.4
)

// captioned puts a title above a picture, and a legend and notes beneath it. The
// lines of a title after the first are set smaller.
func captioned(t typesetter, title string, picture panel, keys []key, notes []string) []panel {
	quiet := t.style(smallSize)
	quiet.Color = color.Gray{Y: 0x44}
	first, rest, _ := strings.Cut(title, "\n")
	return slices.Concat(
		paragraph(first, t.style(titleSize)), paragraph(rest, quiet), []panel{gap(5), picture, gap(5)},
		legend(t, keys), paragraph(strings.Join(notes, "\n"), quiet))
}

func gap(height vg.Length) panel { return panel{height, func(draw.Canvas) {}} }

func paragraph(words string, style text.Style) (lines []panel) {
	style.XAlign, style.YAlign = text.XCenter, text.YCenter
	for _, line := range wrap(words, style, textWidth) {
		write := func(c draw.Canvas) { c.FillText(style, c.Center(), line) }
		lines = append(lines, panel{style.Font.Size * leading, write})
	}
	return lines
}

// A key is an entry of a legend. Its sample is drawn about a point.
type key struct {
	name   string
	sample func(c draw.Canvas, at vg.Point)
}

const sampleReach vg.Length = 10

func lineSample(style draw.LineStyle) func(draw.Canvas, vg.Point) {
	return func(c draw.Canvas, at vg.Point) { c.StrokeLine2(style, at.X-sampleReach, at.Y, at.X+sampleReach, at.Y) }
}

func boxSample(fill color.Color, edge draw.LineStyle) func(draw.Canvas, vg.Point) {
	return func(c draw.Canvas, at vg.Point) { paint(c, box(at.X-7, at.Y-4, at.X+7, at.Y+4), fill, edge) }
}

// legend sets the keys that have names in as many columns as fit.
func legend(t typesetter, keys []key) (rows []panel) {
	const indent, gutter = 2*sampleReach + 5, 14
	style := t.style(smallSize)
	style.YAlign = text.YCenter
	keys = slices.DeleteFunc(keys, func(k key) bool { return k.name == "" })
	for i := range keys {
		keys[i].name = shorten(keys[i].name, 85)
	}
	var lefts []vg.Length // of each column, and then of the space after the last
	for columns := len(keys); columns > 0; columns-- {
		lefts = make([]vg.Length, columns+1)
		for i, k := range keys {
			lefts[i%columns+1] = max(lefts[i%columns+1], indent+style.Width(k.name)+gutter)
		}
		for i := range columns {
			lefts[i+1] += lefts[i]
		}
		if lefts[columns]-gutter <= textWidth {
			break
		}
	}
	for row := range slices.Chunk(keys, max(1, len(lefts)-1)) {
		rows = append(rows, panel{smallSize * 1.55, func(c draw.Canvas) {
			for i, k := range row {
				x := c.Center().X - (lefts[len(lefts)-1]-gutter)/2 + lefts[i]
				k.sample(c, vg.Point{X: x + sampleReach, Y: c.Center().Y})
				c.FillText(style, vg.Point{X: x + indent, Y: c.Center().Y}, k.name)
			}
		}})
	}
	return rows
}
