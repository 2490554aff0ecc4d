// Package exercise sets problem sheets, with worked solutions.
//
// A topic has one or two forms of problem. A form draws a small instance, asks the
// library for its answers, and declines it unless they are tidy and the working is
// short. It then writes the question and the solution as blocks, which each of the
// three formats sets in its own way.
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
)

// A Topic is a subject on which problems can be set.
type Topic struct {
	Name    string
	Title   string
	Summary string
	forms   []func(*draft) error
}

// Topics returns the topics in the order of a course.
func Topics() []Topic {
	topic := func(name, title, summary string, forms ...func(*draft) error) Topic {
		return Topic{name, title, summary, forms}
	}
	return []Topic{
		topic("balance", "Transition matrix and detailed balance", "write out P from a rule, find π, and tell reversible from merely stationary", matrixFromRule, twoRings),
		topic("period", "Irreducibility and period", "find the classes and the period, before and after one row changes", periodBroken, periodSplit),
		topic("eigenvalues", "Eigenvalues and laziness", "find the eigenvalues, and whether holding helps", lazinessHelps, lazinessHurts),
		topic("conductance", "Conductance and Cheeger’s inequality", "score a cut, prove which is narrowest, and bound the gap", narrowestCut),
		topic("odd-walks", "Odd walks", "bound λ_min by the congestion of odd walks, then improve the walks", oddWalksOn(5), oddWalksOn(6)),
		topic("paths", "Canonical paths", "bound the gap by the congestion of paths", pathsOnGraph, pathsOnTree),
		topic("coupling", "Coupling", "build a coupling, find its contraction, and bound the mixing time", maximalCoupling, pathCoupling),
		topic("mixing", "Mixing time", "find the distance from π, step by step or in closed form", mixingByPowers, mixingOfTwoStates),
		topic("counting", "Counting by sampling", "write a count as a product of ratios, and estimate it from samples", countingMatchings, countingIndependentSets),
	}
}

// MaxPerTopic is the most problems that a sheet has on one topic. Instances that
// are small enough for pencil and paper are few, and none may come twice.
const MaxPerTopic = 8

// A Sheet is a list of problems.
type Sheet struct {
	Seed     uint64
	Problems []Problem
	topics   []string // as they were asked for; none means all
}

// A Problem is a question in several parts, with its solution.
type Problem struct {
	Topic   string
	Title   string
	Answers []Answer

	statement []block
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

// New sets a sheet of count problems, shared evenly among the named topics, or
// among all if none is named. A count of 0 means one on each topic, or three on a
// single one. A topic's problems depend only on the seed, so a longer sheet or one
// with more topics keeps those of a shorter one.
func New(ctx context.Context, names []string, seed uint64, count int) (*Sheet, error) {
	topics, err := lookUp(names)
	if err != nil {
		return nil, err
	}
	switch {
	case count > MaxPerTopic*len(topics):
		return nil, work.Limitf("a sheet has at most %d problems on a topic, so that none repeats: give --count %d or less", MaxPerTopic, MaxPerTopic*len(topics))
	case count == 0 && len(topics) == 1:
		count = 3
	case count == 0:
		count = len(topics)
	}
	shares := make([]int, len(topics))
	turns := rand.New(rand.NewPCG(seed, 0)).Perm(len(topics))
	for i := range count {
		shares[turns[i%len(turns)]]++
	}
	sheet := &Sheet{Seed: seed, topics: names}
	for i, topic := range topics {
		problems, err := topic.set(ctx, seed, shares[i])
		if err != nil {
			return nil, err
		}
		sheet.Problems = append(sheet.Problems, problems...)
	}
	return sheet, nil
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

// set returns count problems, which take the topic's forms in turn. The loop ends
// because each form has instances enough for a full sheet, as a test shows.
func (t Topic) set(ctx context.Context, seed uint64, count int) ([]Problem, error) {
	name := fnv.New64a()
	_, _ = name.Write([]byte(t.Name)) // a hash never fails
	random := rand.New(rand.NewPCG(seed, name.Sum64()))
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
