package figure

import (
	"image/color"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// The font lacks most superscripts and subscripts, so they are set from plain letters.
const (
	raised, raisedAs   = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᶜᵗ", "0123456789-ct"
	lowered, loweredAs = "₀₁₂₃₄₅₆₇₈₉ₘᵢₙₓ", "0123456789minx"
)

// A typesetter is gonum's text handler for one line of plain text.
type typesetter struct {
	text.Handler
	// outlines draws letters as shapes. gonum's PDF fonts hold only Windows-1252,
	// which has no Greek.
	outlines bool
	widths   *[]vg.Length // of each run that has been written as text
}

func newTypesetter(outlines bool) typesetter {
	return typesetter{plot.DefaultTextHandler, outlines, new([]vg.Length)}
}

func (t typesetter) style(size vg.Length) text.Style {
	sans := font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
	return text.Style{Color: color.Black, Font: sans, Handler: t}
}

// A run is text at one height: above the line, on it or below it.
type run struct {
	text  string
	level int
}

func runs(line string) (all []run) {
	for _, r := range line {
		level := 0
		if i := slices.Index([]rune(raised), r); i >= 0 {
			r, level = rune(raisedAs[i]), 1
			if r == '-' {
				r = '−'
			}
		} else if i := slices.Index([]rune(lowered), r); i >= 0 {
			r, level = rune(loweredAs[i]), -1
		} else if !unicode.IsGraphic(r) {
			r = unicode.ReplacementChar // XML has no way to hold most controls
		}
		if len(all) == 0 || all[len(all)-1].level != level {
			all = append(all, run{level: level})
		}
		all[len(all)-1].text += string(r)
	}
	return all
}

// face returns the font of a run, and how far it is raised.
func (t typesetter) face(r run, f font.Font) (font.Face, vg.Length) {
	if r.level == 0 {
		return t.Cache().Lookup(f, f.Size), 0
	}
	return t.Cache().Lookup(f, f.Size*0.72), f.Size * vg.Length(0.1+0.28*float64(r.level))
}

// Lines implements [text.Handler].
func (typesetter) Lines(line string) []string { return []string{line} }

// Box implements [text.Handler].
func (t typesetter) Box(line string, f font.Font) (width, height, depth vg.Length) {
	for _, r := range runs(line) {
		face, _ := t.face(r, f)
		width += face.Width(r.text)
	}
	extents := t.Extents(f)
	return width, extents.Ascent, extents.Descent
}

// Draw implements [text.Handler].
func (t typesetter) Draw(c vg.Canvas, line string, style text.Style, at vg.Point) {
	width, height, depth := t.Box(line, style.Font)
	c.Push()
	defer c.Pop()
	c.SetColor(style.Color)
	c.Translate(at)
	if style.Rotation != 0 {
		c.Rotate(style.Rotation)
	}
	x := width * vg.Length(style.XAlign)
	y := (height+depth)*vg.Length(style.YAlign) + depth
	for _, r := range runs(line) {
		face, rise := t.face(r, style.Font)
		from := vg.Point{X: x, Y: y + rise}
		if !t.outlines {
			c.FillString(face, from, r.text)
			*t.widths = append(*t.widths, face.Width(r.text))
		} else if path := outline(face, from, r.text); len(path) > 0 {
			c.Fill(path)
		}
		x += face.Width(r.text)
	}
}

// outline returns the shapes of the letters. One that the font lacks is a box.
func outline(face font.Face, from vg.Point, letters string) (path vg.Path) {
	var buf sfnt.Buffer
	em := fixed.Int26_6(face.Face.UnitsPerEm())
	scale := face.Font.Size / vg.Length(em)
	for i, r := range letters {
		index, _ := face.Face.GlyphIndex(&buf, r) // the font is built in, and sound
		segments, _ := face.Face.LoadGlyph(&buf, index, em, nil)
		left := from.X + face.Width(letters[:i]+string(r)) - face.Width(string(r)) // with kerning
		var last vg.Point
		for _, s := range segments {
			var p [3]vg.Point
			for k, arg := range s.Args {
				p[k] = vg.Point{X: left + vg.Length(arg.X)*scale, Y: from.Y - vg.Length(arg.Y)*scale}
			}
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				last = p[0]
				path.Move(last)
			case sfnt.SegmentOpLineTo:
				last = p[0]
				path.Line(last)
			default: // TrueType has only quadratic curves
				bend(&path, last, p[0], p[1])
				last = p[1]
			}
		}
	}
	return path
}

// bend adds a quadratic curve as a cubic one, the only kind that PDF has.
func bend(path *vg.Path, from, control, to vg.Point) {
	path.CubeTo(from.Add(control.Scale(2)).Scale(1.0/3), to.Add(control.Scale(2)).Scale(1.0/3), to)
}

// shorten cuts the middle out of text that has more than so many letters.
func shorten(line string, most int) string {
	letters := []rune(line)
	if len(letters) <= most {
		return line
	}
	return string(letters[:most*2/3]) + "…" + string(letters[len(letters)-(most-1-most*2/3):])
}

// wrap breaks text at its blanks into lines that fit a width.
func wrap(paragraphs string, style text.Style, width vg.Length) (lines []string) {
	for paragraph := range strings.SplitSeq(paragraphs, "\n") {
		first := len(lines)
		for word := range strings.FieldsSeq(shorten(paragraph, 200)) {
			for style.Width(word) > width && len(word) > 8 {
				word = shorten(word, len([]rune(word))-2)
			}
			if last := len(lines) - 1; last >= first && style.Width(lines[last]+" "+word) <= width {
				lines[last] += " " + word
			} else {
				lines = append(lines, word)
			}
		}
	}
	return lines
}
