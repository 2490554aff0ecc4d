package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/urfave/cli/v2"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/exercise"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// answerLabels gives the label of the line on which a command prints each answer.
var answerLabels = map[string]string{
	"second_largest":      "second largest λ₂",
	"smallest":            "smallest λ_min",
	"absolute_gap":        "absolute gap",
	"cut_ratio":           "Φ_S",
	"conductance":         "conductance Φ",
	"odd_walk_congestion": "congestion η",
	"odd_walk_bound":      `λ_min ≥ −1 \+ 2/η`,
	"congestion":          "congestion ρ",
	"gap_bound":           "gap ≥ 1/ρ",
	"contraction":         "contraction β",
	"mixing_time":         `mixing time at ε = \S+`,
	"hitting_time":        "hitting time",
	"hitting_probability": "4", // the state at the top of the gambler's range
	"partition_function":  "partition function",
}

// prints reports whether a command's output gives an answer, in the right place.
func prints(output string, a exercise.Answer) bool {
	switch a.Name {
	case "matrix", "stationary":
		var rows []string
		for _, line := range strings.Split(strings.TrimSpace(output), "\n")[1:] {
			rows = append(rows, strings.Join(strings.Split(line, ",")[1:], " "))
		}
		return "["+strings.Join(rows, map[string]string{"matrix": "; ", "stationary": " "}[a.Name])+"]" == a.Value
	case "reversible":
		return strings.Contains(output,
			map[string]string{"true": ", reversible\n", "false": ", not reversible\n"}[a.Value])
	case "period":
		return strings.Contains(output,
			"; irreducible, "+strings.Replace("period "+a.Value, "period 1", "aperiodic", 1)+",")
	case "classes":
		return strings.Contains(output, "; reducible ("+a.Value+" classes)")
	}
	label, known := answerLabels[a.Name]
	return known && regexp.MustCompile(`(?m)^`+label+` +`+a.Value+`( [=≈] \S+)? +exact`).MatchString(output)
}

func TestPrintsIsStrict(t *testing.T) {
	const output = "conductance Φ   1/7 ≈ 0.142857  exact\nπ(S)  1/2 ≈ 0.5  exact\n"
	for value, want := range map[string]bool{"1/7": true, "1": false, "1/2": false} {
		if got := prints(output, exercise.Answer{Name: "conductance", Value: value}); got != want {
			t.Errorf("%s: got %v", value, got)
		}
	}
}

// inShell runs a command line as a reader would paste it.
func inShell(ctx context.Context, line string) (string, error) {
	output, err := exec.CommandContext(ctx, "sh", "-c", line).Output()
	return string(output), err
}

func needShell(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no sh")
	}
}

// inProcess runs a command line without the cost of a process. What printf would
// pipe in, and what the command would print, go by files in dir.
func inProcess(ctx context.Context, app *cli.App, dir, line string) (string, error) {
	words, err := shellquote.Split(line)
	if err != nil {
		return "", err
	}
	in, out := filepath.Join(dir, "in"), filepath.Join(dir, "out")
	if pipe := slices.Index(words, "|"); pipe >= 0 {
		if err := os.WriteFile(in, []byte(strings.Join(words[2:pipe], "\n")), 0o600); err != nil {
			return "", err
		}
		words = words[pipe+1:]
		words[slices.Index(words, "-")] = in
	}
	if err := app.RunContext(ctx, append(words, "--output", out)); err != nil {
		return "", err
	}
	output, err := os.ReadFile(out)
	return string(output), err
}

func TestEveryExerciseCommandPrintsItsAnswer(t *testing.T) {
	needShell(t)
	const pasted = 4 // the seeds whose commands go through a real shell
	words := commandNames()
	for _, kind := range catalog.Kinds() {
		words = append(words, kind.Name)
	}
	app, dir, outputs := newApp(words), t.TempDir(), map[string]string{}
	notes, err := os.Create(filepath.Join(dir, "notes"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = notes.Close() }()
	defer func(stderr *os.File) { os.Stderr = stderr }(os.Stderr)
	os.Stderr = notes
	for seed := range uint64(100) {
		sheet, err := exercise.New(t.Context(), exercise.Request{Seed: seed})
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range sheet.Problems {
			for _, a := range p.Answers {
				if _, done := outputs[a.Command]; !done && seed < pasted {
					outputs[a.Command], err = inShell(t.Context(), a.Command)
				} else if !done {
					outputs[a.Command], err = inProcess(t.Context(), app, dir, a.Command)
				}
				if err != nil || !prints(outputs[a.Command], a) {
					t.Fatalf("%s\ndoes not print %s = %s (%v):\n%s", a.Command, a.Name, a.Value, err,
						outputs[a.Command])
				}
			}
		}
	}
	if len(outputs) < 1000 {
		t.Errorf("ran only %d commands", len(outputs))
	}
}

func TestASheetShowsItsOwnCommand(t *testing.T) {
	needShell(t)
	var names []string
	for _, topic := range exercise.Topics() {
		names = append(names, topic.Name)
	}
	for _, args := range []string{
		"--count 2", "--solutions --topic " + strings.Join(names, ","),
		`--on "matrix --matrix '[0 1/2 1/2 0; 1/2 0 1/4 1/4; 1/2 1/4 0 1/4; 0 1/4 1/4 1/2]' --hold 1/3"`,
	} {
		sheet, _, _ := oddwalk(t, "exercise "+args)
		command := shellBlock.FindStringSubmatch(sheet)[1]
		again, err := inShell(t.Context(), command)
		if err != nil || afterCommand(again) != afterCommand(sheet) {
			t.Errorf("%s gives another sheet (%v)", command, err)
		}
	}
}

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

// afterCommand returns the problems of a sheet, with any run of white space as one space.
func afterCommand(sheet string) string {
	return strings.Join(strings.Fields(sheet[shellBlock.FindStringIndex(sheet)[1]:]), " ")
}

func TestAKeyMakesTheSheetWhoseSeedIsHidden(t *testing.T) {
	needShell(t)
	sheet, told, _ := oddwalk(t, "exercise --hide-seed --on 'walk --graph cycle:5'")
	if strings.Contains(sheet, "oddwalk") || strings.Contains(sheet, "seed") {
		t.Errorf("the sheet gives away its key:\n%s", sheet)
	}
	key, err := inShell(t.Context(), regexp.MustCompile(`the key is made by: (.*)`).FindStringSubmatch(told)[1])
	if err != nil {
		t.Fatal(err)
	}
	commands := shellBlock.FindAllStringSubmatch(key, 2)
	for i, want := range []string{key, sheet} {
		if got, err := inShell(t.Context(), commands[i][1]); err != nil || got != want {
			t.Errorf("%s gives something else (%v)", commands[i][1], err)
		}
	}
}
