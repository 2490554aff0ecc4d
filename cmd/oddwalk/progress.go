package main

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3" // later versions link net/http, and with it cgo
	"golang.org/x/term"

	"github.com/oddwalk/oddwalk/internal/work"
)

const (
	quietStart  = 500 * time.Millisecond // short work shows no bar
	redrawEvery = 100 * time.Millisecond
)

// progress draws a bar on a terminal, and nothing anywhere else.
type progress struct {
	terminal *os.File // nil if there is none

	mutex sync.Mutex
	due   time.Time // the bar is not drawn before this
	stage string
	total int
	bar   *progressbar.ProgressBar
}

func newProgress(f *os.File) *progress {
	if !term.IsTerminal(int(f.Fd())) {
		return &progress{}
	}
	return &progress{terminal: f, due: time.Now().Add(quietStart)}
}

// callback returns the function to which the work reports, or nil if no bar is drawn.
func (p *progress) callback() work.Progress {
	if p.terminal == nil {
		return nil
	}
	return p.draw
}

func (p *progress) draw(stage string, done, total int) {
	if !p.mutex.TryLock() {
		return
	}
	defer p.mutex.Unlock()
	if time.Now().Before(p.due) {
		return
	}
	p.due = time.Now().Add(redrawEvery)
	if p.bar == nil || stage != p.stage || total != p.total {
		p.erase()
		size := -1 // a spinner
		if total > 0 {
			size = total
		}
		p.stage = stage
		p.total = total
		p.bar = progressbar.NewOptions(size,
			progressbar.OptionSetWriter(p.terminal), progressbar.OptionSetDescription(stage),
			progressbar.OptionSetWidth(24), progressbar.OptionShowCount())
	}
	if total > 0 {
		done = min(done, total-1) // a full bar would end its line and stay
	}
	_ = p.bar.Set(done) // a bar that cannot be drawn is no reason to stop
}

// erase is clear for a caller that holds the mutex.
func (p *progress) erase() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}

// clear takes the bar off the screen.
func (p *progress) clear() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.erase()
}

// around returns a writer that takes the bar off the screen before it writes.
func (p *progress) around(w io.Writer) io.Writer { return clearingWriter{p, w} }

type clearingWriter struct {
	progress *progress
	w        io.Writer
}

func (c clearingWriter) Write(text []byte) (int, error) {
	c.progress.mutex.Lock()
	defer c.progress.mutex.Unlock()
	c.progress.erase()
	c.progress.due = time.Now().Add(quietStart)
	return c.w.Write(text)
}
