//go:build browser

package main

import (
	"context"
	"fmt"
	"maps"
	"math"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/kballard/go-shellquote"
)

// A browser is one tab, with all that its pages have logged or asked for.
type browser struct {
	ctx        context.Context
	mu         sync.Mutex
	complaints []string
	requests   []string
	folder     string            // of the pages
	addresses  map[string]string // of the pages that have been made, by chain
}

func newBrowser(t *testing.T) *browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("there is no chromium on PATH, so the page is not tried in a browser")
	}
	opts := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	folder := t.TempDir()
	ctx, giveUp := context.WithTimeout(context.Background(), 5*time.Minute)
	ctx, quit := chromedp.NewExecAllocator(ctx, opts...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); quit(); giveUp() })
	b := &browser{ctx: ctx, folder: folder, addresses: map[string]string{}}
	if err := chromedp.Listen(ctx, b.record); err != nil {
		t.Fatal(err)
	}
	return b
}

func (b *browser) record(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		b.requests = append(b.requests, e.Request.URL)
	case *runtime.EventExceptionThrown:
		b.complaints = append(b.complaints, e.ExceptionDetails.Exception.Description)
	case *runtime.EventConsoleAPICalled:
		b.complaints = append(b.complaints, "console."+string(e.Type))
	case *log.EventEntryAdded:
		b.complaints = append(b.complaints, e.Entry.Text)
	}
}

// drain returns what has been recorded since it was last called.
func (b *browser) drain() (complaints, requests []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	complaints, requests, b.complaints, b.requests = b.complaints, b.requests, nil, nil
	return complaints, requests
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
func (b *browser) openOn(t *testing.T, chain string, width, height int64) {
	t.Helper()
	b.do(t, chromedp.EmulateViewport(width, height), chromedp.Navigate(b.address(t, chain)))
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
	b.value(t, "window.settled = false, requestAnimationFrame(() => requestAnimationFrame(() => { settled = true }))")
	b.await(t, "settled")
}

// await waits for a condition in JavaScript.
func (b *browser) await(t *testing.T, condition string) {
	t.Helper()
	if _, err := chromedp.Run(b.ctx, chromedp.Poll[bool](condition)); err != nil {
		t.Fatalf("waiting for %s: %v", condition, err)
	}
}

func (b *browser) do(t *testing.T, steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		t.Fatal(err)
	}
}

func (b *browser) press(t *testing.T, selector, keys string) {
	t.Helper()
	b.value(t, fmt.Sprintf("document.querySelector(%q).focus()", selector))
	b.do(t, chromedp.KeyEvent(keys))
}

func (b *browser) value(t *testing.T, expression string) string {
	t.Helper()
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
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
	b.press(t, "#clock", time+kb.Enter)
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
