package main

import "github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report"

var reportCommand = command{
	name:    "report",
	summary: "one web page on which to explore the chain",
	description: "" +
		"Writes one HTML file that works offline. It draws each state as what it is, shows the law spreading from a\n" +
		"start, and lights up the bottleneck, the extreme eigenvectors, congestion and odd walks.",
	example: "--output page.html",
	onChain: true,
	options: []flag{epsilonOption, outputOption, threadsOption, maxStatesOption, timeLimitOption},
	run: func(c *call) error {
		a, err := c.analysis()
		if err != nil {
			return err
		}
		described, _, err := a.Describe(c.ctx)
		if err != nil {
			return err
		}
		page, err := report.NewPage(c.ctx, a)
		if err != nil {
			return err
		}
		c.tellReading(described.Header)
		return c.write(page.Write)
	},
}
