package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/exercise"
	"github.com/oddwalk/oddwalk/workbench"
)

var (
	topicOption        = newOption("topic", "T,…", "the topics, from `oddwalk list topics` (default: all)", topicNames)
	problemCountOption = newOption("count", "N", fmt.Sprintf("set N problems, at most %d on a topic (default: one on each topic, or 3 on a single one)", exercise.MaxPerTopic), whole(1, math.MaxInt32))
	sheetFormatOption  = newOption("format", strings.Join(exercise.Formats(), "|"), "the format (default: by the ending of --output, or else markdown)", oneOf(exercise.Formats()...))
	solutionsOption    = newSwitch("solutions", "write the key: each problem with its worked solution, and the commands that check it")
)

var exerciseCommand = command{
	name:    "exercise",
	summary: "a problem sheet for pencil and paper, or its worked solutions",
	description: "Sets problems on small chains with exact answers. A seed always gives the same problems,\n" +
		"with --solutions or without, and the sheet shows the command that makes it again.",
	example: "oddwalk exercise --topic conductance,odd-walks --seed 7 --count 4 --solutions",
	options: []flag{topicOption, seedOption, problemCountOption, sheetFormatOption, solutionsOption, jsonOption, outputOption},
	run: func(c *call) error {
		format, err := sheetFormat(c)
		if err != nil {
			return err
		}
		seed := seedOption.get(c)
		if !seedOption.given(c) {
			seed = rand.Uint64N(1_000_000) // short enough to copy from paper
		}
		problems, err := exercise.New(c.ctx, topicOption.get(c), seed, problemCountOption.get(c))
		if err != nil {
			return err
		}
		if format == "json" {
			return c.write(func(w io.Writer) error { return writeJSON(w, reportProblems(problems, solutionsOption.get(c))) })
		}
		return c.write(func(w io.Writer) error { return problems.Write(w, format, solutionsOption.get(c)) })
	},
}

func topicNames(text string) ([]string, error) {
	names := strings.Fields(strings.ReplaceAll(text, ",", " "))
	if len(names) == 0 {
		return nil, errors.New("the value is empty")
	}
	return names, nil
}

func sheetFormat(c *call) (string, error) {
	named := sheetFormatOption.get(c)
	if jsonOption.get(c) {
		if named != "" {
			return "", fmt.Errorf("give --json or --format %s, not both", named)
		}
		return "json", nil
	}
	ending := strings.ToLower(filepath.Ext(outputOption.get(c)))
	if ending == ".pdf" {
		return "", errors.New("a sheet is not written as PDF: give --output a name that ends in .tex, and run pdflatex on it")
	}
	return cmp.Or(named, map[string]string{".tex": "latex", ".html": "html", ".htm": "html", ".json": "json"}[ending], "markdown"), nil
}

// A problemRecord is a problem in JSON. Its texts are Markdown.
type problemRecord struct {
	Topic    string            `json:"topic"`
	Title    string            `json:"title"`
	Question string            `json:"question"`
	Solution string            `json:"solution,omitempty"`
	Answers  []exercise.Answer `json:"answers,omitempty"`
}

// An exerciseReport is a problem sheet in JSON.
type exerciseReport struct {
	workbench.Header
	Seed     uint64          `json:"seed"`
	Problems []problemRecord `json:"problems"`
}

func reportProblems(problems *exercise.Sheet, solutions bool) *exerciseReport {
	var records []problemRecord
	for _, p := range problems.Problems {
		question, solution := p.Markdown()
		record := problemRecord{Topic: p.Topic, Title: p.Title, Question: question}
		if solutions {
			record.Solution, record.Answers = solution, p.Answers
		}
		records = append(records, record)
	}
	return &exerciseReport{workbench.NewHeader(nil), problems.Seed, records}
}
