// Oddwalk is an exact spectral workbench for combinatorial Markov chains.
//
// Usage:
//
//	oddwalk COMMAND CHAIN [instance flags] [options]
//	oddwalk analyze jerrum-sinclair --graph grid:2x3
//
// Run "oddwalk --help" for the commands, and "oddwalk list chains" for the chains.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/addresses"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/workbench/parts"
)

// The exit codes, besides 0.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitLimit       = 3
	exitInterrupted = 130
)

// failure is the error of a claim or a check that is false.
type failure string

func (f failure) Error() string { return string(f) }

// grace is how long the work has to tidy up after an interruption.
const grace = 700 * time.Millisecond

// interruptions returns the signals that stop the work: Ctrl-C, the SIGTERM of kill or of a scheduler,
// and the SIGHUP of a terminal that closes, unless nohup has had that ignored.
func interruptions() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

// delayCollection puts the first collection off from 4 MB to 32. Work that is over in
// milliseconds then keeps all its cores.
func delayCollection() {
	if usual := debug.SetGCPercent(800); usual == 100 {
		runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
	} else {
		debug.SetGCPercent(usual) // GOGC is set
	}
}

func main() {
	addresses.Restore()
	delayCollection()
	ctx, stop := signal.NotifyContext(context.Background(), interruptions()...)
	done := make(chan error, 1)
	go func() { done <- newApp(os.Args).RunContext(ctx, operandsLast(os.Args)) }()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(grace):
		}
	}
	code, message := verdict(err)
	if ctx.Err() != nil {
		code, message = exitInterrupted, "interrupted"
	}
	stop()
	if code != 0 {
		fmt.Fprintln(os.Stderr, "oddwalk:", strings.ReplaceAll(message, "\n", "; "))
	}
	os.Exit(code)
}

// verdict returns the exit code and the message of the error with which a command ended.
func verdict(err error) (code int, message string) {
	switch {
	case err == nil:
		return 0, ""
	case errors.As(err, new(failure)):
		return exitFailed, err.Error()
	case errors.Is(err, context.DeadlineExceeded):
		return exitLimit, "the time limit came before any answer; raise --time-limit"
	case errors.Is(err, work.ErrLimit):
		return exitLimit, advised(err)
	case errors.As(err, new(*parts.ForeignError)):
		return exitUsage, err.Error() + "; choose another --output, or give --overwrite to start afresh"
	}
	return exitUsage, err.Error()
}
