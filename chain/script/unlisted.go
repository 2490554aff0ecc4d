package script

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"go.starlark.net/starlark"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
)

// unlisted is the chain of a script that is run from start(), with no list of its states. It is
// its own space: the cells hold the bytes of a state's record (see [appendRecord]).
type unlisted struct {
	rule
	start starlark.Value
}

// maxRecord bounds the record of a state, which is longer than its spelling by its quotes and escapes.
const maxRecord = 8 * maxSpelling

func newUnlisted(p *program, step, start *closure) (*unlisted, error) {
	first, _, err := p.firstState(start)
	if err != nil {
		return nil, err
	}
	c := &unlisted{rule{step: step}, first}
	c.survey([]starlark.Value{first})
	c.sites = 1
	return c, nil
}

func (c *unlisted) Space() chain.Space      { return c }
func (c *unlisted) Cells() (count, top int) { return maxRecord, 255 }
func (c *unlisted) Check(chain.State) error { return nil }

func (c *unlisted) List(context.Context, func(chain.State) bool) error {
	return errors.New("the script was loaded only to be run, so its states cannot be listed")
}

func (c *unlisted) Start(context.Context, int, *rand.Rand) (chain.State, error) {
	return chain.FromValues(appendRecord(nil, c.start), nil), nil
}

// value returns the frozen value of a state, and its record.
func (c *unlisted) value(s chain.State) (starlark.Value, []byte) {
	record := make([]byte, len(s))
	chain.Fill(record, s)
	state, _ := read(string(record)) // it was written by appendRecord
	state.Freeze()
	return state, record
}

// Append implements [chain.Space], and spells a state as a listed chain would.
func (c *unlisted) Append(text []byte, s chain.State) []byte {
	state, _ := c.value(s)
	name, _ := spell(nil, state, 0) // a step has spelt it
	return space.NewNamed(1, []string{string(name)}).Append(text, nil)
}

// Parse implements [chain.Space]. It cannot tell whether start() reaches the state.
func (c *unlisted) Parse(text string) (chain.State, error) {
	if _, isString := c.start.(starlark.String); isString && !strings.HasPrefix(text, `"`) {
		text = strconv.Quote(text)
	}
	state, err := read(text)
	if err == nil {
		_, err = spell(nil, state, 0)
	}
	if err != nil {
		example, _ := spell(nil, c.start, 0)
		return nil, fmt.Errorf("cannot read the state %.80q: write it like %.80s", text, example)
	}
	state, _ = standardised(state, c.start)
	return chain.FromValues(appendRecord(nil, state), nil), nil
}

func (c *unlisted) NewWalker() chain.Walker {
	return &unlistedWalker{stepper: c.newStepper(), chain: c}
}

// An unlistedWalker holds a state, and the one that its last step led to. After an error it stays put.
type unlistedWalker struct {
	*stepper
	chain              *unlisted
	state, next        starlark.Value
	record, nextRecord []byte
	err                error
}

func (w *unlistedWalker) Load(s chain.State)                { w.state, w.record = w.chain.value(s) }
func (w *unlistedWalker) State(buf chain.State) chain.State { return chain.FromValues(w.record, buf) }
func (w *unlistedWalker) Err() error                        { return w.err }

func (w *unlistedWalker) Apply(chain.Move) {
	w.state = w.next
	w.record, w.nextRecord = w.nextRecord, w.record
}

func (w *unlistedWalker) Step(_ chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	if w.err != nil {
		return move
	}
	w.next, w.err = w.takeAndSpell(w.state, dice)
	if w.next == nil {
		return move
	}
	w.next, _ = standardised(w.next, w.chain.start)
	w.next.Freeze()
	w.nextRecord = appendRecord(w.nextRecord[:0], w.next)
	if len(w.nextRecord) > maxRecord {
		w.err = w.failed(w.state, errLargeState)
		return move
	}
	for cell := range max(len(w.record), len(w.nextRecord)) {
		if change := byteAt(w.nextRecord, cell) - byteAt(w.record, cell); change != 0 {
			move = append(move, chain.Entry{Cell: cell, Value: change})
		}
	}
	return move
}

func byteAt(record []byte, i int) int {
	if i < len(record) {
		return int(record[i])
	}
	return 0
}
