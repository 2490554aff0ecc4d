package figure

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func written(t *testing.T, f Figure, format string) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := Write(&out, f, format); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func example() Chart {
	return Chart{
		Title: "<script> and </text>\na_b% =1+1 $x^2$ \x00", X: Axis{Label: "λ₂ & ε"}, Y: Axis{Label: "Φ", Scale: Log},
		Series: []Series{{Name: "]]> \"quoted\"", Style: LineDots, X: []float64{1, 2, 3}, Y: []float64{1, 0, 1e-20}}},
	}
}

func TestFilesRepeat(t *testing.T) {
	for format, magic := range map[string]string{"svg": "<?xml", "png": "\x89PNG", "pdf": "%PDF"} {
		file := written(t, example(), format)
		repeatable := bytes.Equal(file, written(t, example(), format))
		if !bytes.HasPrefix(file, []byte(magic)) || !repeatable || bytes.Contains(file, []byte("Date (")) {
			t.Errorf("the %s is not one, or differs from run to run", format)
		}
		config, err := png.DecodeConfig(bytes.NewReader(file))
		if format == "png" && (err != nil || config.Width != 1800) {
			t.Errorf("the PNG is %d wide: %v", config.Width, err)
		}
	}
}

func TestLabelsStayText(t *testing.T) {
	var text strings.Builder
	for decoder := xml.NewDecoder(bytes.NewReader(written(t, example(), "svg"))); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		start, ok := token.(xml.StartElement)
		if ok && !slices.Contains([]string{"svg", "g", "path", "text"}, start.Name.Local) {
			t.Errorf("an element %s", start.Name.Local)
		}
		if data, ok := token.(xml.CharData); ok {
			text.Write(data)
		}
	}
	for _, want := range []string{
		"<script> and </text>", "a_b% =1+1 $x^2$", `]]> "quoted"`, " & ε", "logarithmic scale: 1.",
	} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("no text %q", want)
		}
	}
}

func TestTheFontHasOurSymbols(t *testing.T) {
	setter := newTypesetter(true)
	lacks := func(line string) (missing string) {
		for _, r := range runs(line) {
			face, _ := setter.face(r, setter.style(10).Font)
			for _, letter := range r.text {
				if index, _ := face.Face.GlyphIndex(nil, letter); index == 0 {
					missing += string(letter)
				}
			}
		}
		return missing
	}
	if missing := lacks("λεΦτπηιρ−≤≥≈×√½∞…漢" + raised + lowered); missing != "漢" {
		t.Errorf("the font lacks %q, and should lack only 漢", missing)
	}
}

func TestAnyNumbersMakeAFrame(t *testing.T) {
	awkward := []float64{
		0, 1, -1, 1 + 1e-15, 1 + 1e-9, 5e-324, 1e-310, 1e-300, 1e20, 1e20 + 1e5, 1e299, -1e299,
		math.MaxFloat64, -math.MaxFloat64, math.Inf(1), math.NaN(),
	}
	rng := rand.New(rand.NewPCG(1, 2))
	some := func(n int) (values []float64) {
		for range n {
			values = append(values, awkward[rng.IntN(len(awkward))])
		}
		return values
	}
	for trial := range 3000 {
		n := rng.IntN(4)
		chart := Chart{
			X: Axis{Whole: rng.IntN(2) == 0}, Y: Axis{Scale: Scale(rng.IntN(2))},
			Rules: []Rule{{At: some(1)[0], Vertical: trial%2 == 0}},
			Series: []Series{{
				Style: []Style{LineDots, Stems, Band}[trial%3], X: some(n), Y: some(n), Low: some(n), High: some(n),
			}},
		}
		if trial%4 == 0 {
			chart.Series[0] = Histogram("", some(n), nil)
		}
		frame := chart.Frame()
		xTicks, yTicks := len(frame.X.Ticks), len(frame.Y.Ticks)
		if _, err := json.Marshal(frame); err != nil || xTicks == 0 || yTicks == 0 || xTicks+yTicks > 20 {
			t.Fatalf("%+v gives %+v: %v", chart, frame, err)
		}
		if trial < 100 && bytes.Contains(written(t, chart, "svg"), []byte("NaN")) {
			t.Fatalf("%+v is drawn with NaN", chart)
		}
	}
}

func TestTicks(t *testing.T) {
	for want, axis := range map[string]Axis{
		": −1.0 −0.5 0.0 0.5 1.0": {Cover: []float64{-1, 1}},
		": 0 1 2":                 {Cover: []float64{0, 2}, Whole: true},
		"  (×10²⁰): 0 1 2 3 4":    {Cover: []float64{0, 4e20}},
		"  (×10⁴⁰⁰): 0 1 2 3 4":   {Cover: []float64{0, 4}, Power: 400},
		": 0.1 0.2 0.5 1 2":       {Cover: []float64{0.1, 2}, Scale: Log},
		": 10⁻⁶⁰⁰ 10⁻⁴⁰⁰ 10⁻²⁰⁰ 10⁰ 10²⁰⁰": {Cover: []float64{-600, 200}, Scale: Exponents},
	} {
		ruler := axis.ruler(noSpan())
		got := ruler.Label + ":"
		for _, tick := range ruler.Ticks {
			got += " " + tick.Label
		}
		if got != want {
			t.Errorf("%+v has %q, want %q", axis, got, want)
		}
	}
}

func TestHistogramOfALatticeIsFlat(t *testing.T) {
	for _, n := range []int{1, 7, 60, 120, 900} {
		var values []float64
		for i := range n {
			values = append(values, -3+0.1*float64(i))
		}
		bars := Histogram("", values, nil)
		level := slices.Min(bars.Y) == slices.Max(bars.Y)
		if !level || bars.Y[0]*float64(len(bars.Y)) != float64(n) || len(bars.Y) > 60 {
			t.Errorf("%d values give %v", n, bars.Y)
		}
	}
}
