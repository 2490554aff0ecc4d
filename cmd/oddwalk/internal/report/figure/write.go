package figure

import (
	"bytes"
	"fmt"
	"image/color"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A Figure is a [Chart], a [Network] or a [Stack].
type Figure interface {
	// panels returns the parts of the figure, from the top down.
	panels(t typesetter) []panel
}

// A Stack is several figures, one above another.
type Stack []Figure

func (s Stack) panels(t typesetter) (all []panel) {
	for i, f := range s {
		if i > 0 {
			all = append(all, gap(8))
		}
		all = append(all, f.panels(t)...)
	}
	return all
}

type panel struct {
	height vg.Length
	draw   func(draw.Canvas)
}

// A figure is as wide as the text of a page, and its type is meant for that size.
const (
	pageWidth = 6 * vg.Inch
	border    = vg.Length(8)
	textWidth = pageWidth - 2*border
)

// Format returns the format that a file's name asks for: svg, png or pdf.
func Format(path string) (string, error) {
	switch ending := strings.ToLower(filepath.Ext(path)); ending {
	case ".svg", ".png", ".pdf":
		return ending[1:], nil
	}
	return "", fmt.Errorf("%q does not end in .svg, .png or .pdf", path)
}

// Write draws a figure in one of the formats of [Format].
func Write(w io.Writer, f Figure, format string) error {
	setter := newTypesetter(format != "svg")
	panels := f.panels(setter)
	height := 2 * border
	for _, p := range panels {
		height += p.height
	}
	var canvas vg.CanvasWriterTo
	switch format {
	case "svg":
		canvas = vgsvg.New(pageWidth, height)
	case "pdf":
		canvas = vgpdf.New(pageWidth, height)
	default:
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(pageWidth, height), vgimg.UseDPI(300))}
	}
	paint(draw.New(canvas), box(0, 0, pageWidth, height), color.White, draw.LineStyle{})
	top := height - border
	for _, p := range panels {
		area := vg.Rectangle{Min: vg.Point{X: border, Y: top - p.height}, Max: vg.Point{X: pageWidth - border, Y: top}}
		p.draw(draw.Canvas{Canvas: canvas, Rectangle: area})
		top -= p.height
	}
	var out bytes.Buffer
	if _, err := canvas.WriteTo(&out); err != nil {
		return err
	}
	file := out.Bytes()
	switch format {
	case "svg":
		file = withWidths(file, *setter.widths)
	case "pdf":
		file = withoutDates(file)
	}
	_, err := w.Write(file)
	return err
}

// withWidths tells each text of an SVG how wide it is, so that it keeps its place in a
// viewer that has to use another font. gonum's canvas gives no way to set that.
func withWidths(file []byte, widths []vg.Length) []byte {
	const family = `style="font-family:Liberation Sans`
	file = bytes.ReplaceAll(file, []byte(family+";"), []byte(family+",Arial,Helvetica,sans-serif;"))
	parts := bytes.Split(file, []byte("<text "))
	out := bytes.Clone(parts[0])
	for i, part := range parts[1:] {
		out = fmt.Appendf(out, `<text xml:space="preserve" textLength="%.2f" lengthAdjust="spacingAndGlyphs" %s`,
			widths[i], part)
	}
	return out
}

// withoutDates blanks the dates in a PDF, which keeps its offsets right.
func withoutDates(file []byte) []byte {
	blank := func(date []byte) []byte { return bytes.Repeat([]byte(" "), len(date)) }
	return regexp.MustCompile(`/(Creation|Mod)Date \(D:\d+\)`).ReplaceAllFunc(file, blank)
}
