//go:build browser

package main

import (
	"fmt"
	"testing"
)

// onScreen checks that each element is wholly on the screen, and is not squeezed to nothing.
func (b *browser) onScreen(t *testing.T, selectors ...string) {
	t.Helper()
	for _, selector := range selectors {
		b.holds(t, selector+" is on the screen", fmt.Sprintf(`((box) => box.height > 10 && box.width > 5 &&
			box.top >= 0 && box.bottom <= innerHeight && box.left >= 0 && box.right <= innerWidth
		)(document.querySelector(%q).getBoundingClientRect())`, selector))
	}
}

func pageFitsTheScreen(t *testing.T, b *browser) {
	for _, chain := range []string{matchingsPage, trapPage, tablesPage} {
		b.open(t, chain)
		b.onScreen(t, "#window svg", "#caption", "#curve", "#distance", "#chosen", "#picture svg")
	}
	b.openOn(t, matchingsPage, 360, 640)
	b.onScreen(t, "#window svg", "#time", "#distance", "#curve-distance")
	b.value(t, "byId('law').scrollIntoView()")
	b.onScreen(t, "#time", "#distance", "#curve-distance")
}

func pageKeepsSpinsFromShades(t *testing.T, b *browser) {
	b.open(t, "ising --graph path:3 --interaction 2")
	b.light(t, secondLayer)
	b.holds(t, "the two spins and the two shades are at least 30° of hue apart", `(() => {
		const fills = (selector) => [...document.querySelectorAll(selector)].map((e) => getComputedStyle(e).fill);
		const hues = [...new Set(fills('.card :is(.tint, circle:not(.ink1))'))].map((fill) => {
			const [r, g, b] = fill.match(/\d+/g).map(Number);
			return Math.atan2(Math.sqrt(3) * (g - b), 2 * r - g - b);
		});
		const apart = (a, i) => hues.slice(0, i).every((b) => Math.cos(a - b) < Math.cos(Math.PI / 6));
		return hues.length === 4 && hues.every(apart);
	})()`)
}

func pageShowsTheShadeOfATable(t *testing.T, b *browser) {
	for _, chain := range []string{tablesPage, "curveball --rows 2,1,1 --cols 2,1,1", trapPage} {
		b.open(t, chain)
		b.light(t, secondLayer)
		b.holds(t, "solid marks cover under a quarter of a card of "+chain, `(() => {
			const area = (e) => e.getBBox().width * e.getBBox().height;
			const card = document.querySelector('.card');
			const marks = [...card.querySelectorAll('rect[class^=ink], circle')];
			const solid = marks.filter((e) => !getComputedStyle(e).fill.startsWith('rgba'));
			return solid.reduce((sum, e) => sum + area(e), 0) < area(card.querySelector('.tint')) / 4;
		})()`)
	}
}

func pageShowsWhereLinesEnd(t *testing.T, b *browser) {
	b.open(t, matchingsPage)
	b.holds(t, "each line has its dots on the edges of its own two cards", `page.graph.links.every((link, i) => {
		const dots = graph.links[i].querySelector('.ends');
		const ends = [dots.getPointAtLength(0), dots.getPointAtLength(dots.getTotalLength())];
		return [link.from, link.to].every((x, k) => {
			const { width, height } = graph.cards[x].tint.getBBox();
			const [u, v] = page.graph.places[x], middle = v + (height - page.graph.card) / 2;
			const outside = Math.max(Math.abs(ends[k].x - u) - width / 2, Math.abs(ends[k].y - middle) - height / 2);
			return Math.abs(outside) < 0.02;
		});
	})`)
	b.holds(t, "a line can be seen through a card", "getComputedStyle(document.querySelector('.face')).opacity < 0.8")
}

func pageFoldsALongPath(t *testing.T, b *browser) {
	b.open(t, "walk --graph path:30")
	b.holds(t, "a card is at least 35 pixels wide",
		"document.querySelector('.face').getBoundingClientRect().width >= 35")
	b.onScreen(t, "#window svg")
}
