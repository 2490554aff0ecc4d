//go:build browser

package main

import (
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
)

// Chains whose pages several tests share.
const (
	matchingsPage = "jerrum-sinclair --graph grid:2x3"
	trapPage      = "transposition --intervals biconvex-trap:4"
	oddCyclePage  = "walk --graph cycle:7"
	tablesPage    = "contingency --rows 3,2,2 --cols 3,2,2"
	undrawnPage   = "walk --graph complete:120"
)

func TestPageInBrowser(t *testing.T) {
	t.Parallel()
	folder, addresses := t.TempDir(), map[string]string{}
	t.Run("Chromium", func(t *testing.T) { testPages(t, &browser{startChromium(t), folder, addresses}) })
	t.Run("Firefox", func(t *testing.T) { testPages(t, &browser{startFirefox(t), folder, addresses}) })
}

func testPages(t *testing.T, b *browser) {
	for _, c := range []struct {
		name string
		test func(*testing.T, *browser)
	}{
		{"keyboard", pageFollowsTheKeyboard},
		{"any time", pageReachesAnyTime},
		{"between points", pageEnclosesWhatItCannotStep},
		{"a slow chain", pageStepsASlowChain},
		{"a periodic chain", pageKeepsAPeriodicChainMoving},
		{"lower bound", pageNamesTheWorstStart},
		{"limiting end", pageNamesTheLimitingEnd},
		{"lazy", pageKeepsOneAxis},
		{"back", pageSurvivesBack},
		{"first screen", pageFitsTheScreen},
		{"spins", pageKeepsSpinsFromShades},
		{"tables", pageShowsTheShadeOfATable},
		{"lines", pageShowsWhereLinesEnd},
		{"a long path", pageFoldsALongPath},
		{"labels", pageKeepsLabelsAsText},
		{"odd chains", pageHasNoGaps},
		{"the recorder", recorderHearsErrorsAndRequests},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(t, b) })
	}
}

type printedPoint struct {
	T        float64
	Distance struct{ Value float64 }
}

// printedCurve returns the points of `mixing --curve`.
func printedCurve(t *testing.T, args string) []printedPoint {
	t.Helper()
	return oddwalkJSON[struct{ Curve []printedPoint }](t, "mixing "+args+" --curve").Curve
}

// followsCurve compares the page's two distances with `mixing --curve` at three of its times.
func (b *browser) followsCurve(t *testing.T, chain string) {
	t.Helper()
	worst := printedCurve(t, chain)
	spell := func(p printedPoint) string { return strconv.FormatFloat(p.T, 'f', 0, 64) }
	start := shellquote.Join(b.text(t, "#chosen"))
	own := printedCurve(t, chain+" --until "+spell(worst[len(worst)-1])+" --from "+start)
	for _, i := range []int{1, 3, len(worst) - 1} {
		b.goTo(t, spell(worst[i]))
		b.shows(t, "#curve-distance", worst[i].Distance.Value)
		b.shows(t, "#distance", own[i].Distance.Value)
	}
}

func pageFollowsTheKeyboard(t *testing.T, b *browser) {
	b.open(t, matchingsPage)
	b.followsCurve(t, matchingsPage)
	first := b.text(t, "#chosen")
	b.press(t, "#window", leftKey+upKey)
	if b.text(t, "#chosen") == first {
		t.Error("the arrow keys chose no other start")
	}
	mentions(t, b.captions(t), "= 19/77", "λ₂ ≈ 0.7334", "λₘᵢₙ ≈ −0.4453", "canonical paths", "This one is ")
	b.press(t, "#time", homeKey)
	b.press(t, "#play", " ")
	b.await(t, "byId('clock').value !== '0'")
	b.press(t, "#time", homeKey)
	b.press(t, "#lazy", " ")
	b.followsCurve(t, matchingsPage+" --lazy")
	mentions(t, b.captions(t)+b.text(t, ".details"), "= 19/154", "λ₂ ≈ 0.8667", "Numbers of the lazy chain")
}

func pageReachesAnyTime(t *testing.T, b *browser) {
	b.open(t, trapPage)
	everyStep := printedCurve(t, trapPage+" --until 62")
	b.goTo(t, "59")
	for _, move := range []struct {
		control, key string
		to           int
	}{{"#time", rightKey, 60}, {"#time", rightKey, 61}, {"#later", " ", 62}, {"#earlier", " ", 61}} {
		b.press(t, move.control, move.key)
		if got := b.time(t); got != strconv.Itoa(move.to) {
			t.Errorf("%s led to time %s, want %d", move.control, got, move.to)
		}
		b.shows(t, "#curve-distance", everyStep[move.to].Distance.Value)
	}
	for _, c := range [][2]string{{"1,001", "1001"}, {"2.5", "1001"}, {"-3", "1001"}, {"2.5e3", "2500"}} {
		b.goTo(t, c[0])
		if got := b.time(t); got != c[1] {
			t.Errorf("typing %s led to time %s, want %s", c[0], got, c[1])
		}
	}
	b.goTo(t, "1e300")
	mentions(t, b.text(t, "main"), "cannot step this far")
	mentions(t, b.text(t, "#curve-reading"), "[0, 0.01", "certified")
}

// Without a state graph the page steps nothing, and a time between two points gets an interval.
func pageEnclosesWhatItCannotStep(t *testing.T, b *browser) {
	const chain = "walk --graph cycle:301"
	b.open(t, chain)
	b.goTo(t, "61")
	want := printedCurve(t, chain+" --until 61")[61].Distance.Value
	var low, high float64
	shown := b.text(t, "#curve-distance")
	if _, err := fmt.Sscanf(shown, "[%g, %g]", &low, &high); err != nil || want < low || want > high {
		t.Errorf("the page shows %s, and the distance is %v", shown, want)
	}
}

func pageStepsASlowChain(t *testing.T, b *browser) {
	const chain = "jerrum-sinclair --graph cycle:6 --fugacity 1e20"
	b.open(t, chain)
	b.followsCurve(t, chain)
	b.goTo(t, "1e20")
	b.press(t, "#later", " ")
	if got := b.time(t); got != "100000000000000000001" {
		t.Errorf("the step after 1e20 is %s", got)
	}
}

// The walk on an even cycle is on one half of it at even times, and on the other at odd times.
func pageKeepsAPeriodicChainMoving(t *testing.T, b *browser) {
	b.open(t, "walk --graph cycle:24")
	const atStart = "#law tr:nth-child(2) td:nth-child(2)" // the probability of vertex 0
	b.goTo(t, "1000")
	mentions(t, b.text(t, atStart), "0.08333")
	b.press(t, "#later", " ")
	b.shows(t, atStart, 0)
	b.press(t, "#time", homeKey)
	b.press(t, "#play", " ")
	b.await(t, "byId('clock').value % 2 === 1")
}

func pageNamesTheWorstStart(t *testing.T, b *browser) {
	b.open(t, trapPage)
	worst := oddwalkJSON[struct {
		Start string `json:"worst_start"`
	}](t, "mixing "+trapPage).Start
	// The state that joins the two cubes has no part in the slowest eigenvector.
	b.value(t, "chooseStart(page.states.findIndex((_, x) => view().rows[x].length === 7))")
	b.goTo(t, "61")
	b.holds(t, "this start is well below the lower bound", "byId('distance').textContent < 0.1")
	mentions(t, b.text(t, "#curve .legend"), "lower bound ½ (λ*)ᵗ, for the worst start only")
	mentions(t, b.text(t, ".worst:not([hidden])"), "is "+worst+".")
	mentions(t, b.text(t, "#curve-from"), "worst start (now [")
	b.click(t, ".choose-worst")
	if got := b.text(t, "#chosen"); got != worst || b.text(t, "#distance") != b.text(t, "#curve-distance") {
		t.Errorf("the button chose %s, and the worst start is %s", got, worst)
	}
}

// On the 7-cycle λ₂ = cos(2π/7) and λ_min = −cos(π/7). The lazy chain has no negative eigenvalue.
func pageNamesTheLimitingEnd(t *testing.T, b *browser) {
	b.open(t, oddCyclePage)
	for _, c := range []struct {
		slowest, other int
		modulus        float64
		end            string
	}{
		{smallestLayer, secondLayer, math.Cos(math.Pi / 7), "bottom end"},
		{secondLayer, smallestLayer, (1 + math.Cos(2*math.Pi/7)) / 2, "top end"},
	} {
		mentions(t, b.light(t, c.slowest), "(slowest)", "this end limits mixing")
		if other := b.light(t, c.other); strings.Contains(other, "slowest") || !strings.Contains(other, "other end") {
			t.Errorf("of the end that does not limit mixing, the page says: %s", other)
		}
		definition := b.text(t, ".limiting:not([hidden])")
		mentions(t, definition, "greatest modulus", fmt.Sprintf("λ* ≈ %.4f", c.modulus), c.end)
		b.press(t, "#lazy", " ")
	}
}

func pageKeepsOneAxis(t *testing.T, b *browser) {
	const (
		axis  = "[byId('time').max, ...[...document.querySelectorAll('#curve .x-tick')].map((e) => e.outerHTML)]"
		own   = "document.querySelector('#curve .pen1 polyline').getAttribute('points')"
		other = "document.querySelector('#curve .pen8 polyline').getAttribute('points')"
	)
	b.open(t, trapPage)
	b.goTo(t, "61")
	plainAxis, plainCurve, lazyCurve := b.value(t, axis), b.value(t, own), b.value(t, other)
	mentions(t, b.text(t, "#curve .legend"), "mixing time τ = 61", "the lazy chain: τ = 122")
	b.press(t, "#lazy", " ")
	mentions(t, b.text(t, "#curve .legend"), "mixing time τ = 122", "the plain chain: τ = 61")
	if b.value(t, axis) != plainAxis || b.time(t) != "61" {
		t.Error("Lazy changed the time or its axis")
	}
	if b.value(t, own) != lazyCurve || b.value(t, other) != plainCurve || plainCurve == lazyCurve {
		t.Error("Lazy did not exchange the two curves")
	}
}

func pageSurvivesBack(t *testing.T, b *browser) {
	b.open(t, oddCyclePage)
	b.light(t, bottleneckLayer)
	b.goTo(t, "5")
	b.press(t, "#lazy", " ")
	b.press(t, "#window", downKey)
	b.open(t, trapPage)
	b.goBack(t, b.address(t, oddCyclePage))
	b.settle(t)
	mentions(t, b.text(t, "h1"), oddCyclePage)
	b.holds(t, "the lit chip is the layer that is shown",
		`(document.querySelector('[aria-pressed=true]').innerText === 'Bottleneck')
			=== byId('caption').innerText.includes('shaded set')`)
	b.holds(t, "the box for Lazy is true to the page",
		"byId('lazy').checked === document.body.innerText.includes('Made lazy')")
	b.holds(t, "the slider and the field show the time",
		"byId('time').value === byId('clock').value && byId('time').value === String(clock.time)")
	b.holds(t, "the list shows the start", "byId('start').selectedOptions[0].text === byId('chosen').textContent")
}

func pageKeepsLabelsAsText(t *testing.T, b *browser) {
	labels := []string{"<script>", "</script>", "a_b%", "=1+1", "<img/src=x>"}
	edges := "from,to\n"
	for i, label := range labels {
		edges += label + "," + labels[(i+1)%len(labels)] + "\n"
	}
	file := filepath.Join(t.TempDir(), "<b>.csv")
	if err := os.WriteFile(file, []byte(edges), 0o600); err != nil {
		t.Fatal(err)
	}
	b.openOn(t, "walk --graph "+shellquote.Join(file), 360, 740)
	for _, part := range []string{"start", "window", "picture", "law"} {
		mentions(t, b.value(t, "byId('"+part+"').textContent"), labels...)
	}
	b.captions(t)
	b.holds(t, "no label became an element", "document.scripts.length === 2 && !document.querySelector('img, b')")
	b.holds(t, "the page fits the width of a phone", "document.documentElement.scrollWidth <= innerWidth")
}

func pageHasNoGaps(t *testing.T, b *browser) {
	for _, c := range []struct{ chain, plain, lazy string }{
		{"walk --graph cycle:4", "of period 2", "aperiodic"},
		{"matrix --matrix '[1 0 0; 1/2 0 1/2; 0 0 1]'", "3 classes, 2 closed", "3 classes, 2 closed"},
		{"matrix --matrix '[0 1 0; 0 0 1; 1/2 1/2 0]'", "λ* ≈ 0.7071", "not reversible"},
		{"matrix --matrix [1]", "1 state and 0 transitions", "1 state"},
		{undrawnPage, "is not drawn: it has 120 states and 14280 transitions", "λ₂ ≈ 0.4958"},
	} {
		b.open(t, c.chain)
		for _, want := range []string{c.plain, c.lazy} {
			b.press(t, "#time", endKey)
			if c.chain != undrawnPage {
				b.captions(t)
			}
			text := b.text(t, "body")
			mentions(t, text, want)
			if strings.Contains(text, "NaN") || strings.Contains(text, "undefined") {
				t.Errorf("a gap in the page of %s:\n%s", c.chain, text)
			}
			b.press(t, "#lazy", " ")
		}
	}
}

func recorderHearsErrorsAndRequests(t *testing.T, b *browser) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><link rel="icon" href="data:,">`)
	}))
	defer server.Close()
	b.open(t, oddCyclePage)
	b.value(t, "console.error('on purpose')")
	b.value(t, "document.body.append(Object.assign(document.createElement('script'), { text: 'throw 61' }))")
	b.value(t, `new Promise((done) => {
		addEventListener('securitypolicyviolation', done);
		document.body.insertAdjacentHTML('beforeend', '<img src="`+server.URL+`/picture">');
	})`)
	b.navigate(t, server.URL+"/page", 1280, 720)
	b.settle(t)
	complaints, requests := b.drain()
	mentions(t, strings.Join(complaints, "\n"), "on purpose", "61", "blocked")
	mentions(t, strings.Join(requests, "\n"), server.URL+"/page")
}
