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
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

var (
	topicOption        = newOption("topic", "T,…", "the topics, from `oddwalk list topics` (default: all)", topicNames)
	problemCountOption = newOption("count", "N",
		fmt.Sprintf("set N problems, at most %d on a topic (default: one on each topic, or 3 on a single one)",
			exercise.MaxPerTopic), whole(1, math.MaxInt32))
	problemChainOption = newOption("on", "'CHAIN flags'",
		fmt.Sprintf("set one problem on each topic on this chain, which has at most %d states", exercise.MaxStates),
		catalog.ParseSpec)
	sheetFormatOption = newOption("format", strings.Join(exercise.Formats(), "|"),
		"the format (default: by the ending of --output, or else markdown)", oneOf(exercise.Formats()...))
	solutionsOption = newSwitch("solutions",
		"write the key: each problem with its worked solution, and the commands that check it")
	hideSeedOption = newSwitch("hide-seed",
		"leave the seed and the command off the students' sheet; the key shows how to make both")
)

var exerciseCommand = command{
	name:    "exercise",
	summary: "a problem sheet for pencil and paper, or its worked solutions",
	description: "" +
		"Sets problems with exact answers, on small chains that it draws or on your own. A seed always gives\n" +
		"the same problems, with --solutions or without, and the sheet shows the command that makes it again.",
	example: "oddwalk exercise --topic conductance,odd-walks --seed 7 --count 4 --solutions",
	options: []flag{
		topicOption, problemChainOption, seedOption, problemCountOption, sheetFormatOption, solutionsOption,
		hideSeedOption, jsonOption, outputOption,
	},
	run: runExercise,
}

func runExercise(c *call) error {
	format, err := sheetFormat(c)
	if err != nil {
		return err
	}
	request := exercise.Request{
		Topics: topicOption.get(c), Seed: seedOption.get(c), Count: problemCountOption.get(c),
		HideSeed: hideSeedOption.get(c),
	}
	if !seedOption.given(c) {
		request.Seed = drawSheetSeed(request.HideSeed)
	}
	if problemChainOption.given(c) {
		request.On, err = problemChain(c)
		if err != nil {
			return err
		}
	}
	problems, err := exercise.New(c.ctx, request)
	if err != nil {
		return err
	}
	solutions := solutionsOption.get(c)
	head := workbench.NewHeader(request.On)
	head.Notes.Add(problems.LeftOut...)
	report := &exerciseReport{Header: head, Seed: &request.Seed, Problems: problemRecords(problems, solutions)}
	if request.HideSeed && !solutions {
		report.Seed = nil
		c.tell("the key is made by: " + problems.Command(true)) // or a seed that was drawn would be lost
	}
	if format == "json" {
		return c.write(func(w io.Writer) error { return writeJSON(w, report) })
	}
	c.tellReading(head)
	return c.write(func(w io.Writer) error { return problems.Write(w, format, solutions) })
}

// drawSheetSeed returns a seed that is short enough to copy from paper or, if it is to be hidden,
// too long to find by trying them all.
func drawSheetSeed(hidden bool) uint64 {
	if hidden {
		return rand.Uint64N(1_000_000_000_000)
	}
	return rand.Uint64N(1_000_000)
}

// problemChain builds the chain of --on.
func problemChain(c *call) (*catalog.Instance, error) {
	if flag, ok := problemChainOption.get(c).HasMatrix(); !ok {
		return nil, fmt.Errorf("--on: --%s is for sample and count, not for exercise", flag)
	}
	return c.instanceOf(problemChainOption)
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
		return "", errors.New("a sheet is not written as PDF: give --output a name that ends in .tex, and run " +
			"pdflatex on it")
	}
	byEnding := map[string]string{".tex": "latex", ".html": "html", ".htm": "html", ".json": "json"}
	return cmp.Or(named, byEnding[ending], "markdown"), nil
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
	Seed     *uint64         `json:"seed,omitempty"` // nil if it is hidden
	Problems []problemRecord `json:"problems"`
}

func problemRecords(problems *exercise.Sheet, solutions bool) []problemRecord {
	var records []problemRecord
	for _, p := range problems.Problems {
		question, solution := p.Markdown()
		record := problemRecord{Topic: p.Topic, Title: p.Title, Question: question}
		if solutions {
			record.Solution, record.Answers = solution, p.Answers
		}
		records = append(records, record)
	}
	return records
}
