package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/exercise"
	"github.com/oddwalk/oddwalk/docs/examples"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/suggest"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
	"github.com/oddwalk/oddwalk/workbench/verify"
)

// An item is one line of a list.
type item struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// A listReport is the result of `oddwalk list`. It has just one of its lists.
type listReport struct {
	workbench.Header
	Chains     []item `json:"chains,omitempty"`
	Scripts    []item `json:"scripts,omitempty"`
	Graphs     []item `json:"graphs,omitempty"`
	Quantities []item `json:"quantities,omitempty"`
	Claims     []item `json:"claims,omitempty"`
	Topics     []item `json:"topics,omitempty"`
}

// commandsList names the list of commands, which has a report of its own.
const commandsList = "commands"

// lists are what else `oddwalk list` can show.
var lists = []struct {
	name  string
	field func(*listReport) *[]item
	items func() []item
}{
	{"chains", func(r *listReport) *[]item { return &r.Chains }, func() []item {
		return itemsOf(catalog.Kinds(), func(k catalog.Kind) item { return item{k.Name, k.Summary} })
	}},
	{"scripts", func(r *listReport) *[]item { return &r.Scripts }, func() []item {
		return itemsOf(examples.All(), func(e examples.Example) item { return item{e.Name, e.Summary} })
	}},
	{"graphs", func(r *listReport) *[]item { return &r.Graphs }, func() []item {
		return itemsOf(fixtures.Families(), func(f fixtures.Family) item { return item{f.Syntax, f.Description} })
	}},
	{"quantities", func(r *listReport) *[]item { return &r.Quantities }, func() []item {
		return itemsOf(workbench.Definitions(), quantityItem)
	}},
	{"claims", func(r *listReport) *[]item { return &r.Claims }, func() []item {
		return itemsOf(verify.Catalogue(), claimItem)
	}},
	{"topics", func(r *listReport) *[]item { return &r.Topics }, func() []item {
		return itemsOf(exercise.Topics(),
			func(t exercise.Topic) item { return item{t.Name, t.Title + ": " + t.Summary} })
	}},
}

func itemsOf[T any](things []T, describe func(T) item) []item {
	items := make([]item, len(things))
	for i, thing := range things {
		items[i] = describe(thing)
	}
	return items
}

func quantityItem(d workbench.Definition) item {
	if len(d.Schemes) == 0 {
		return item{d.Name, d.Meaning}
	}
	return item{d.Name, fmt.Sprintf("%s (schemes: %s)", d.Meaning, strings.Join(d.Schemes, ", "))}
}

func listNames() []string {
	var names []string
	for _, list := range lists {
		names = append(names, list.name)
	}
	return append(names, commandsList)
}

// listCommand is a function, since it is among the commands that it lists.
func listCommand() command {
	return command{
		name:    "list",
		summary: "the chains, example scripts, named graphs, quantities, claims, exercise topics or commands",
		description: "Shows each name with a line on what it is. `list scripts NAME` prints an example script.\n" +
			"`list commands --json` adds every flag, and the kind of each chain's states, for other programs.",
		example:  "oddwalk list chains",
		operands: strings.Join(listNames(), "|"),
		options:  []flag{jsonOption, outputOption},
		run:      runList,
	}
}

func runList(c *call) error {
	if len(c.operands) == 2 && c.operands[0] == "scripts" {
		return showScript(c, c.operands[1])
	}
	if len(c.operands) != 1 {
		return fmt.Errorf("list takes one of %s", strings.Join(listNames(), ", "))
	}
	if c.operands[0] == commandsList {
		return showCommands(c)
	}
	i := slices.Index(listNames(), c.operands[0])
	if i < 0 {
		return suggest.Unknown("list", c.operands[0], listNames())
	}
	r := &listReport{Header: workbench.NewHeader(nil)}
	items := lists[i].items()
	*lists[i].field(r) = items
	s := sheetOf(r)
	for _, item := range items {
		s.line(item.Name, item.Description)
	}
	return c.print(s)
}

func showCommands(c *call) error {
	r, err := describeCommands(c.ctx)
	if err != nil {
		return err
	}
	s := sheetOf(r)
	for _, cmd := range r.Commands {
		s.line(cmd.Name, cmd.Description)
	}
	return c.print(s)
}

// showScript prints the source of an example.
func showScript(c *call, name string) error {
	example, err := catalog.ExampleScript(name)
	if err != nil {
		return err
	}
	if jsonOption.given(c) {
		return errors.New("a script is printed as it is, so leave out --json")
	}
	return c.write(func(w io.Writer) error { return writeStrings(w, example.Source) })
}
