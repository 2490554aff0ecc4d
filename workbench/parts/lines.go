package parts

import (
	"bufio"
	"io"
	"math"
	"sync"
	"time"
)

const (
	// saveEvery bounds the work that a kill can lose.
	saveEvery = 250 * time.Millisecond
	// A slow disk is given fewer checkpoints, so that they take at most one part in so many of the time.
	saveShare = 20
)

// Lines writes units that are one line each and follow each other without a gap. It passes them to a
// [Writer] many at a time, and saves its progress as time passes, even while no unit comes.
type Lines struct {
	*Writer

	mutex   sync.Mutex
	timer   *time.Timer // nil unless the run is between Begin and its end
	pending []byte      // the lines that the Writer has not had yet
	first   int         // the unit of the first of them
	next    Progress    // with all the lines that were added
	saved   int         // the units at the last checkpoint
	err     error       // the first failure to write
}

// Begin starts the run at p. Its Input and State go into every checkpoint.
func (l *Lines) Begin(p Progress) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.next = p
	l.first = p.Units
	l.saved = p.Units
	if l.at.Bytes == 0 { // then the record that precedes the first byte has the State already
		l.record.Checkpoints = []checkpoint{{Progress: p}}
	}
	l.timer = time.AfterFunc(saveEvery, l.saveInTime)
	return nil
}

func (l *Lines) saveInTime() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.timer != nil {
		start := time.Now()
		l.save()
		l.timer.Reset(max(saveEvery, saveShare*time.Since(start)))
	}
}

// Add writes the line of the next unit.
func (l *Lines) Add(unit int, line []byte) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.pending = append(l.pending, line...)
	l.next.Units = unit + 1
	if len(l.pending) >= bufferBytes {
		l.pass()
	}
	return l.err
}

// pass hands the pending lines to the Writer.
func (l *Lines) pass() {
	if l.err == nil {
		l.err = l.Writer.Add(l.first, l.pending)
	}
	l.first = l.next.Units
	l.pending = l.pending[:0]
}

func (l *Lines) save() {
	l.pass()
	if l.err != nil || l.saved == l.next.Units {
		return
	}
	l.err = l.Save(l.next)
	if l.err == nil {
		l.saved = l.next.Units
	}
}

func (l *Lines) stopTimer() {
	if l.timer != nil {
		l.timer.Stop()
		l.timer = nil
	}
}

// Finish ends a run that has all its units.
func (l *Lines) Finish(end Progress) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.stopTimer()
	l.pass()
	if l.err == nil {
		l.err = l.Writer.Finish(end)
	}
	return l.err
}

// Stop ends a run that is unfinished, or whose Finish failed. It returns the first unit that is not kept.
func (l *Lines) Stop() (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.stopTimer()
	l.save()
	if l.err != nil && l.file != nil && !l.isPart() {
		l.keepWholeLines()
	}
	return l.saved, l.err
}

// keepWholeLines saves the lines that reached the file before a write failed, as it does on a full disk,
// and cuts off the broken one.
func (l *Lines) keepWholeLines() {
	l.at = l.record.Checkpoints[0]
	rest := bufio.NewReader(io.NewSectionReader(l.file, l.at.Bytes, math.MaxInt64-l.at.Bytes))
	for {
		line, err := rest.ReadBytes('\n')
		if err != nil {
			break
		}
		l.at.Units++
		l.at.Bytes += int64(len(line))
		l.at.Sum = l.at.Sum.Add(line)
	}
	if l.truncate() == nil {
		l.saved = l.at.Units
		// If the disk has no room even for this, the next run makes again what follows the last checkpoint.
		_ = l.Save(l.at.Progress)
	}
}
