//go:build browser

package main

import (
	"fmt"
	"maps"
	"math"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
)

// A browser shows the pages of chains.
type browser struct {
	*session
	folder    string            // of the pages
	addresses map[string]string // of the pages that have been made, by chain
}

// address returns that of a chain's page, which it makes the first time.
func (b *browser) address(t *testing.T, chain string) string {
	t.Helper()
	if b.addresses[chain] == "" {
		file := filepath.Join(b.folder, strconv.Itoa(len(b.addresses))+".html")
		_, stderr, code := oddwalk(t, "report "+chain+" --time-limit 1m --output "+shellquote.Join(file))
		if code != 0 {
			t.Fatalf("exit code %d: %s", code, stderr)
		}
		b.addresses[chain] = (&url.URL{Scheme: "file", Path: filepath.ToSlash(file)}).String()
	}
	return b.addresses[chain]
}

// open shows the page of a chain on a screen of 1280×720.
func (b *browser) open(t *testing.T, chain string) {
	t.Helper()
	b.openOn(t, chain, 1280, 720)
}

// openOn shows the page of a chain. By the end of the test it must have logged nothing, and asked
// for nothing but a page.
func (b *browser) openOn(t *testing.T, chain string, width, height int) {
	t.Helper()
	b.navigate(t, b.address(t, chain), width, height)
	b.settle(t)
	t.Cleanup(func() {
		complaints, requests := b.drain()
		pages := slices.Collect(maps.Values(b.addresses))
		requests = slices.DeleteFunc(requests, func(address string) bool { return slices.Contains(pages, address) })
		if len(complaints) > 0 || len(requests) > 0 {
			t.Errorf("the console has %q, and the other requests were %q", complaints, requests)
		}
	})
}

// settle waits for two frames, by which time the page is laid out and its graph is fitted.
func (b *browser) settle(t *testing.T) {
	t.Helper()
	b.value(t, "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
}

// await waits for a condition in JavaScript.
func (b *browser) await(t *testing.T, condition string) {
	t.Helper()
	b.value(t, `new Promise(function check(done) {
		if (`+condition+`) done(); else requestAnimationFrame(() => check(done));
	})`)
}

func (b *browser) press(t *testing.T, selector, keys string) {
	t.Helper()
	b.value(t, fmt.Sprintf("document.querySelector(%q).focus()", selector))
	b.typeKeys(t, keys)
}

func (b *browser) value(t *testing.T, expression string) string {
	t.Helper()
	text, err := b.evaluate(expression)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// text returns what can be seen of an element.
func (b *browser) text(t *testing.T, selector string) string {
	t.Helper()
	return b.value(t, fmt.Sprintf("document.querySelector(%q).innerText", selector))
}

// shows checks a number on the page, to its six digits.
func (b *browser) shows(t *testing.T, selector string, want float64) {
	t.Helper()
	text := b.text(t, selector)
	plain := strings.NewReplacer("×10", "e", "⁻", "-", "⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4",
		"⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9")
	got, err := strconv.ParseFloat(plain.Replace(text), 64)
	if err != nil || math.Abs(got-want) > 6e-6*want {
		t.Errorf("%s shows %q, want %v", selector, text, want)
	}
}

// holds checks a condition in JavaScript.
func (b *browser) holds(t *testing.T, claim, condition string) {
	t.Helper()
	if got := b.value(t, condition); got != "true" {
		t.Errorf("it is %s that %s", got, claim)
	}
}

func (b *browser) click(t *testing.T, selector string) {
	t.Helper()
	b.value(t, fmt.Sprintf("document.querySelector(%q).click()", selector))
}

// goTo types a time into its field.
func (b *browser) goTo(t *testing.T, time string) {
	t.Helper()
	b.value(t, "byId('clock').select()")
	b.press(t, "#clock", time+enterKey)
}

func (b *browser) time(t *testing.T) string {
	t.Helper()
	return b.value(t, "byId('clock').title")
}

// The layers, by their places among the chips.
const (
	lawLayer = iota + 1
	bottleneckLayer
	secondLayer
	smallestLayer
	congestionLayer
	oddWalkLayer
)

// light lights up a layer by keyboard, and returns the name on its chip and its caption.
func (b *browser) light(t *testing.T, layer int) string {
	t.Helper()
	chip := fmt.Sprintf("#layers :nth-child(%d)", layer)
	b.press(t, chip, " ")
	return b.text(t, chip) + "\n" + b.text(t, "#caption") + "\n"
}

// captions lights up each layer, and returns what is said of them all.
func (b *browser) captions(t *testing.T) (all string) {
	t.Helper()
	for layer := lawLayer; layer <= oddWalkLayer; layer++ {
		all += b.light(t, layer)
	}
	return all
}

func mentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}
