package main

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/suggest"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// A flag is an option of any type. All are checked before any work starts.
type flag interface {
	param() catalog.Param
	check(c *call) error
}

// An option is a flag whose value is a T.
type option[T any] struct {
	catalog.Param
	parse func(string) (T, error)
}

func newOption[T any](name, value, usage string, parse func(string) (T, error)) option[T] {
	return option[T]{catalog.Param{Name: name, Value: value, Usage: usage}, parse}
}

// newSwitch returns an option that takes no value.
func newSwitch(name, usage string) option[bool] { return newOption(name, "", usage, strconv.ParseBool) }

// or returns the option with a default.
func (o option[T]) or(text string) option[T] {
	o.Default = text
	return o
}

func (o option[T]) param() catalog.Param { return o.Param }

func (o option[T]) check(c *call) error {
	text, given, err := c.single(o.Param)
	if err != nil || !given {
		return err
	}
	if _, err := o.parse(text); err != nil {
		return fmt.Errorf("--%s: %w", o.Name, err)
	}
	return nil
}

// given reports whether the option is on the command line.
func (o option[T]) given(c *call) bool { return len(c.values(o.Param)) > 0 }

// get returns the option's value, or else its default, or else T's zero value.
func (o option[T]) get(c *call) T {
	var value T
	text, given, _ := c.single(o.Param)
	if !given {
		text = o.Default
	}
	if text != "" {
		value, _ = o.parse(text) // check has passed it
	}
	return value
}

// A repeatedOption is an option that may be given several times.
type repeatedOption struct{ option[string] }

func (o repeatedOption) check(c *call) error {
	for _, text := range c.values(o.Param) {
		if _, err := o.parse(text); err != nil {
			return fmt.Errorf("--%s: %w", o.Name, err)
		}
	}
	return nil
}

// The options that several commands share.
var (
	jsonOption      = newSwitch("json", "write JSON")
	outputOption    = newOption("output", "FILE", "write the result to FILE, not to standard output", newFile)
	threadsOption   = newOption("threads", "N", "use at most N threads (default: one for each core)", whole(1, 1024))
	maxStatesOption = newOption("max-states", "N",
		"refuse a chain with more than N states", whole(1, math.MaxInt32)).or(strconv.Itoa(enumerate.DefaultMaxStates))
	timeLimitOption = newOption("time-limit", "TIME",
		"once the matrix is built, return the bounds that are known after TIME, such as 500ms or 2m; 0 for no limit",
		duration)
	deadlineOption = newOption(timeLimitOption.Name, "TIME",
		"give up after TIME, such as 500ms or 2m, with exit code 3; 0 for no limit", duration)
	epsilonOption = newOption("epsilon", "ε",
		"the total variation distance at which the chain has mixed", probability).or("1/4")
	seedOption = newOption("seed", "N", "seed the random choices (default: drawn, and printed)", seed)
)

// withUsual returns a command's own options, and then those of every command that
// enumerates a chain, with the given default time limit.
func withUsual(timeLimit string, own ...flag) []flag {
	return append(own, jsonOption, outputOption, threadsOption, maxStatesOption, timeLimitOption.or(timeLimit))
}

// anyText accepts any value but the empty one.
func anyText(text string) (string, error) {
	if text == "" {
		return "", errors.New("the value is empty")
	}
	return text, nil
}

// newFile reads the name of a file to write. A flag that has one belongs in outputFlags.
func newFile(path string) (string, error) {
	if path == "-" {
		return "", errors.New(`"-" is not taken for standard output here; name a file`)
	}
	if path == "" || namesFolder(path) {
		return "", fmt.Errorf("%q is not the name of a file", path)
	}
	_, err := os.Stat(filepath.Dir(path))
	return path, err
}

// namesFolder reports whether a path is that of a folder, or ends in a slash.
func namesFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || path != "" && os.IsPathSeparator(path[len(path)-1])
}

// whole returns the parser of a whole number in a range, which may be written as 1e6.
func whole(least, most int) func(string) (int, error) {
	return func(text string) (int, error) {
		r, err := quantity.ParseRat(text)
		isWhole := err == nil && r.IsInt() && r.Num().IsInt64()
		if !isWhole || r.Num().Int64() < int64(least) || r.Num().Int64() > int64(most) {
			return 0, fmt.Errorf("%q is not a whole number from %d to %d", text, least, most)
		}
		return int(r.Num().Int64()), nil
	}
}

func seed(text string) (uint64, error) {
	n, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number from 0 to 2^64−1", text)
	}
	return n, nil
}

// probability reads an exact number strictly between 0 and 1.
func probability(text string) (*big.Rat, error) {
	r, err := quantity.ParseRat(text)
	if err == nil && (r.Sign() <= 0 || r.Cmp(big.NewRat(1, 1)) >= 0) {
		err = fmt.Errorf("%s is not strictly between 0 and 1", text)
	}
	return r, err
}

// duration reads a time with its unit, or a number of seconds.
func duration(text string) (time.Duration, error) {
	withUnit := text
	if strings.Trim(text, "0123456789.") == "" {
		withUnit += "s"
	}
	d, err := time.ParseDuration(withUnit)
	if err != nil || d < 0 {
		return 0, fmt.Errorf("%q is not a time such as 500ms, 10s or 2m", text)
	}
	return d, nil
}

// oneOf returns the parser of a choice among names.
func oneOf(choices ...string) func(string) (string, error) {
	return func(text string) (string, error) {
		if !slices.Contains(choices, text) {
			return "", suggest.Unknown("choice", text, choices)
		}
		return text, nil
	}
}
