package main

import (
	"context"
	"slices"

	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// A commandsReport is the JSON of `oddwalk list commands`: all that another program needs to call this one.
// The Python package makes its functions from it.
type commandsReport struct {
	workbench.Header
	Commands []commandRecord `json:"commands"`
	Chains   []chainRecord   `json:"chains"`
	// Flags has each distinct flag once. A command refers to its flags by their places here.
	Flags []flagRecord `json:"flags"`
}

type commandRecord struct {
	item
	Details  string `json:"details"`
	Example  string `json:"example"`
	Operands string `json:"operands,omitempty"`
	Flags    []int  `json:"flags"`
	// Chains has the further flags of each chain that the command takes.
	Chains map[string][]int `json:"chains,omitempty"`
}

type chainRecord struct {
	item
	Aliases []string          `json:"aliases,omitempty"`
	States  catalog.StateKind `json:"states"`
}

type flagRecord struct {
	item
	Aliases []string `json:"aliases,omitempty"`
	Value   string   `json:"value,omitempty"` // what help calls it; a switch has none
	Default string   `json:"default,omitempty"`
	Repeats bool     `json:"repeats,omitempty"` // it may be given several times
}

// describeCommands reads the declarations of all commands, chains and flags.
func describeCommands(ctx context.Context) (*commandsReport, error) {
	r := &commandsReport{Header: workbench.NewHeader(nil)}
	for _, kind := range catalog.Kinds() {
		states, err := kind.StateKind(ctx)
		if err != nil {
			return nil, err
		}
		r.Chains = append(r.Chains, chainRecord{item{kind.Name, kind.Summary}, kind.Aliases, states})
	}
	for _, cmd := range commands() {
		r.addCommand(cmd)
	}
	return r, nil
}

func (r *commandsReport) addCommand(cmd command) {
	record := commandRecord{
		item: item{cmd.name, cmd.summary}, Details: cmd.description, Example: cmd.example, Operands: cmd.operands,
		Flags: []int{},
	}
	for _, option := range cmd.options {
		record.Flags = append(record.Flags, r.placeOf(option.param(), repeats(option)))
	}
	if cmd.onChain {
		record.Example = cmd.exampleOn(cmd.kinds()[0])
		record.Chains = map[string][]int{}
		takesManyInstances := cmd.name == sweepCommand.name
		for _, kind := range cmd.kinds() {
			for _, p := range cmd.paramsOf(kind) {
				place := r.placeOf(p, takesManyInstances && p.Value != "")
				record.Chains[kind.Name] = append(record.Chains[kind.Name], place)
			}
		}
	}
	r.Commands = append(r.Commands, record)
}

// placeOf returns the place of a flag in the report's list, to which it adds one that is new.
func (r *commandsReport) placeOf(p catalog.Param, repeats bool) int {
	record := flagRecord{item{p.Name, p.Usage}, p.Aliases, p.Value, p.Default, repeats}
	place := slices.IndexFunc(r.Flags, func(f flagRecord) bool {
		return f.item == record.item && f.Value == p.Value && f.Default == p.Default && f.Repeats == repeats &&
			slices.Equal(f.Aliases, p.Aliases)
	})
	if place >= 0 {
		return place
	}
	r.Flags = append(r.Flags, record)
	return len(r.Flags) - 1
}

// repeats reports whether an option may be given several times.
func repeats(option flag) bool {
	switch option.(type) {
	case repeatedOption, wordsOption:
		return true
	}
	return false
}
