// Package exercise sets problem sheets, with worked solutions.
//
// A topic has one or two forms of problem. A form draws a small instance, asks the
// library for its answers, and declines it unless they are tidy and the working is
// short. It then writes the question and the solution as blocks, which each of the
// three formats sets in its own way.
//
// A topic also has a form for a chain that is given, in the files given*.go. That one
// cannot draw again, so it works on any small chain or says why the topic does not fit.
package exercise

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"github.com/oddwalk/oddwalk/internal/suggest"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// A Topic is a subject on which problems can be set.
type Topic struct {
	Name    string
	Title   string
	Summary string

	forms []form
	// onChain writes the topic's problem on a given chain, or returns a [misfit].
	onChain func(*draft, *model) error
}

// A form draws an instance and writes a problem on it, or returns errDeclined.
type form func(*draft) error

// Topics returns the topics. A new one goes last, so that a seed keeps its problems and their numbers.
func Topics() []Topic {
	return []Topic{
		{
			Name: "balance", Title: "Transition matrix and detailed balance",
			Summary: "write out P from a rule, find π, and tell reversible from merely stationary",
			forms:   []form{matrixFromRule, twoRings}, onChain: balanceOn,
		},
		{
			Name: "period", Title: "Irreducibility and period",
			Summary: "find the classes and the period, before and after one row changes",
			forms:   []form{periodBroken, periodSplit}, onChain: periodOn,
		},
		{
			Name: "eigenvalues", Title: "Eigenvalues and laziness",
			Summary: "find the eigenvalues, and whether holding helps",
			forms:   []form{lazinessHelps, lazinessHurts}, onChain: eigenvaluesOn,
		},
		{
			Name: "conductance", Title: "Conductance and Cheeger’s inequality",
			Summary: "score a cut, prove which is narrowest, and bound the gap",
			forms:   []form{narrowestCut}, onChain: conductanceOn,
		},
		{
			Name: "odd-walks", Title: "Odd walks",
			Summary: "bound λ_min by the congestion of odd walks, then improve the walks",
			forms:   []form{oddWalksOnGraph(5), oddWalksOnGraph(6)}, onChain: oddWalksOn,
		},
		{
			Name: "paths", Title: "Canonical paths",
			Summary: "bound the gap by the congestion of paths",
			forms:   []form{pathsOnGraph, pathsOnTree}, onChain: pathsOn,
		},
		{
			Name: "coupling", Title: "Coupling",
			Summary: "build a coupling, find its contraction, and bound the mixing time",
			forms:   []form{maximalCoupling, pathCoupling}, onChain: couplingOn,
		},
		{
			Name: "mixing", Title: "Mixing time",
			Summary: "find the distance from π, step by step or in closed form",
			forms:   []form{mixingByPowers, mixingOfTwoStates}, onChain: mixingOn,
		},
		{
			Name: "counting", Title: "Counting by sampling",
			Summary: "write a count as a product of ratios, and estimate it from samples",
			forms:   []form{countingMatchings, countingIndependentSets}, onChain: countingOn,
		},
		{
			Name: "hitting", Title: "Hitting times",
			Summary: "find the mean time to a state and back, or when and where a chain is absorbed",
			forms:   []form{hittingOnGraph, gamblersRuin}, onChain: hittingOn,
		},
	}
}

// countedTopics is how many of the topics share a count when none is named. It must not
// grow, or the command on a sheet that has been handed out would give another key.
const countedTopics = 9

// MaxPerTopic is the most problems that a sheet has on one topic. Instances that
// are small enough for pencil and paper are few, and none may come twice.
const MaxPerTopic = 8

// A Request says which sheet to set.
type Request struct {
	Topics []string // none means all
	Seed   uint64
	// Count is the number of problems, shared evenly among the topics. 0 means one on each
	// topic, or three on a single one if the chains are drawn.
	Count int
	// On, unless nil, is the chain of every problem. Otherwise each problem draws its own.
	On *catalog.Instance
	// HideSeed keeps off the students' sheet the command that makes it, which would give them the key.
	HideSeed bool
}

// A Sheet is a list of problems.
type Sheet struct {
	Problems []Problem
	// LeftOut says which topics do not fit a given chain, and why.
	LeftOut []string

	request Request
}

// A Problem is a question in several parts, with its solution.
type Problem struct {
	Topic   string
	Title   string
	Answers []Answer

	statement []block
	theory    []paragraph // the definitions and theorems that the parts need
	parts     []part
}

type part struct {
	question string
	solution []block
}

// An Answer is a result of a solution, with the shell command that prints it.
type Answer struct {
	Name    string `json:"name"`
	Value   string `json:"value"`
	Command string `json:"command"`
}

// commands returns the distinct commands that check the answers, in order.
func (p Problem) commands() []string {
	var commands []string
	for _, a := range p.Answers {
		if !slices.Contains(commands, a.Command) {
			commands = append(commands, a.Command)
		}
	}
	return commands
}

// New sets a sheet. A topic's problems depend only on the seed and any given chain, so a
// longer sheet or one with more topics keeps those of a shorter one.
func New(ctx context.Context, request Request) (*Sheet, error) {
	topics, err := lookUp(request.Topics)
	if err != nil {
		return nil, err
	}
	sheet := &Sheet{request: request}
	if request.On != nil {
		err = sheet.setOnChain(ctx, topics)
	} else {
		err = sheet.draw(ctx, topics)
	}
	if err != nil {
		return nil, err
	}
	return sheet, nil
}

// draw fills the sheet with problems on chains that are drawn for them.
func (s *Sheet) draw(ctx context.Context, topics []Topic) error {
	count := s.request.Count
	if count > 0 && len(s.request.Topics) == 0 {
		topics = topics[:countedTopics]
	}
	switch limit := MaxPerTopic * len(topics); {
	case count > limit:
		return work.Limitf("a sheet has at most %d problems on a topic, so that none repeats: give --count %d or less",
			MaxPerTopic, limit)
	case count == 0 && len(topics) == 1:
		count = 3
	case count == 0:
		count = len(topics)
	}
	for i, share := range shareOut(count, len(topics), s.request.Seed) {
		problems, err := topics[i].draw(ctx, s.request.Seed, share)
		if err != nil {
			return err
		}
		s.Problems = append(s.Problems, problems...)
	}
	return nil
}

// shareOut shares problems evenly among topics. The seed decides which of them get one more.
func shareOut(problems, topics int, seed uint64) []int {
	shares := make([]int, topics)
	turns := rand.New(rand.NewPCG(seed, 0)).Perm(topics)
	for i := range problems {
		shares[turns[i%topics]]++
	}
	return shares
}

func lookUp(names []string) ([]Topic, error) {
	all := Topics()
	if len(names) == 0 {
		return all, nil
	}
	var known []string
	for _, topic := range all {
		known = append(known, topic.Name)
	}
	var topics []Topic
	for k, name := range names {
		i := slices.Index(known, name)
		if i < 0 {
			return nil, suggest.Unknown("topic", name, known)
		}
		if slices.Contains(names[:k], name) {
			return nil, fmt.Errorf("the topic %s is given twice", name)
		}
		topics = append(topics, all[i])
	}
	return topics, nil
}

// source returns the topic's own stream of random numbers.
func (t Topic) source(seed uint64) *rand.Rand {
	name := fnv.New64a()
	_, _ = name.Write([]byte(t.Name)) // a hash never fails
	return rand.New(rand.NewPCG(seed, name.Sum64()))
}

// draw returns count problems, which take the topic's forms in turn. The loop ends
// because each form has instances enough for a full sheet, as a test shows.
func (t Topic) draw(ctx context.Context, seed uint64, count int) ([]Problem, error) {
	random := t.source(seed)
	first := random.IntN(len(t.forms))
	used := map[string]bool{}
	var problems []Problem
	for len(problems) < count {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		d := &draft{ctx: ctx, Rand: random, used: used, Problem: Problem{Topic: t.Name, Title: t.Title}}
		err := t.forms[(first+len(problems))%len(t.forms)](d)
		if d.err != nil {
			err = d.err
		}
		switch {
		case err == nil:
			used[d.fingerprint] = true
			problems = append(problems, d.Problem)
		case !errors.Is(err, errDeclined):
			return nil, fmt.Errorf("setting a problem on %s: %w", t.Name, err)
		}
	}
	return problems, nil
}
