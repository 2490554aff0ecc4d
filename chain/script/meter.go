package script

import (
	"context"
	"math/rand/v2"
	"runtime"
	"slices"

	"go.starlark.net/starlark"

	"github.com/oddwalk/oddwalk/internal/work"
)

// limits bound one phase of a script. All are counted, and none is timed.
type limits struct {
	phase        string // for messages
	instructions int    // each the evaluation of one node of the syntax
	// work is done inside operators and built-in functions. Its unit is about the time
	// that it takes to copy one item of a list.
	work  int
	bytes int // of the values that are in use at one time
}

var (
	loadLimits = limits{phase: "while it is loaded", instructions: 200_000_000, work: 600_000_000, bytes: 1 << 30}
	stepLimits = limits{phase: "in one step", instructions: 10_000_000, work: 50_000_000, bytes: 1 << 27}
)

const (
	// workPerCheck is the work, or the instructions, between two looks at the context.
	workPerCheck = 1 << 20
	// sampleBytes is the mean memory between two of the values that a meter follows.
	sampleBytes = 1 << 18
)

// A meter counts the work and the memory of one thread of a script, and refuses an
// operation that would pass a limit before it begins.
//
// Most values soon become garbage, which must not count. So the meter follows a sample of
// them by weak pointers, as a heap profiler does. At the limit it collects the garbage and
// drops the samples that died. The sample is seeded and the collector is precise, so the
// outcome does not depend on the machine or on what else the program does.
type meter struct {
	thread starlark.Thread // of which Starlark's functions use only Print
	ctx    context.Context
	limits limits

	instructions, nextLook int
	work, nextCheck        int

	samples      []sample
	sampledBytes int // the sum over samples
	fixedBytes   int // of what cannot be followed, and so counts until the phase ends
	untilSample  int // bytes
	random       rand.PCG

	frames  []*frame         // by depth, of which the first are in use
	calls   int              // that have not returned
	nesting int              // the sum of their depths and variables
	stack   []starlark.Value // of arguments, and of the items of lists that are being made
	line    int              // of the last return
	results results
	arena   *arena  // nil unless the phase is a step
	chance  *chance // nil unless the phase is a step
}

// A sample is a value that stands for some bytes of memory while it is alive.
type sample struct {
	alive func() bool
	bytes int
}

// newMeter returns a meter whose thread prints nothing.
func newMeter(ctx context.Context, l limits) *meter {
	m := &meter{ctx: ctx, limits: l}
	m.thread.Print = func(*starlark.Thread, string) {}
	m.reset()
	return m
}

// reset begins a phase, with nothing counted.
func (m *meter) reset() {
	m.instructions, m.nextLook = 0, workPerCheck
	m.work, m.nextCheck = 0, workPerCheck
	m.samples = nil
	m.sampledBytes, m.fixedBytes = 0, 0
	m.untilSample = sampleBytes
	m.random.Seed(1, 1)
}

// execute counts instructions.
func (m *meter) execute(instructions int, at *position) {
	m.instructions += instructions
	if m.instructions > m.nextLook {
		m.checkInstructions(at)
	}
}

func (m *meter) checkInstructions(at *position) {
	if m.instructions > m.limits.instructions {
		at.check(work.Limitf("the script ran more than %d instructions %s; is there an endless loop?",
			m.limits.instructions, m.limits.phase))
	}
	m.nextLook = min(m.instructions+workPerCheck, m.limits.instructions)
	at.check(m.ctx.Err())
}

// spend counts work.
func (m *meter) spend(units int) error {
	m.work += units
	if m.work <= m.nextCheck {
		return nil
	}
	return m.checkWork()
}

func (m *meter) checkWork() error {
	if m.work > m.limits.work {
		return work.Limitf("the script would work through more than %d items %s", m.limits.work, m.limits.phase)
	}
	m.nextCheck = min(m.work+workPerCheck, m.limits.work)
	return m.ctx.Err()
}

// reserve checks that there is room for one value of count items of the given size.
func (m *meter) reserve(count, size int) error {
	most := m.limits.bytes / 4
	if float64(count)*float64(size) > float64(most) {
		return work.Limitf("the script would make a value of more than %d MiB %s", most>>20, m.limits.phase)
	}
	return m.checkMemory(count * size)
}

// checkMemory checks that there is room for more bytes. A collection must leave a quarter
// of the memory free, or the next one would follow at once.
func (m *meter) checkMemory(more int) error {
	if m.sampledBytes+m.fixedBytes+more <= m.limits.bytes {
		return nil
	}
	runtime.GC()
	m.samples = slices.DeleteFunc(m.samples, func(s sample) bool { return !s.alive() })
	m.sampledBytes = 0
	for _, s := range m.samples {
		m.sampledBytes += s.bytes
	}
	if most := m.limits.bytes / 4 * 3; m.sampledBytes+m.fixedBytes+more > most {
		return work.Limitf("the script would hold more than %d MiB %s", most>>20, m.limits.phase)
	}
	return nil
}

// count counts a new value, but not the values inside it.
func (m *meter) count(v starlark.Value) error { return m.allocate(v, sizeOf(v)) }

// counted counts the result of an operation, if it succeeded, and passes it on.
func (m *meter) counted(v starlark.Value, err error) (starlark.Value, error) {
	if err != nil {
		return nil, err
	}
	return v, m.count(v)
}

// allocate counts memory that lasts as long as its owner, and the work of filling it.
// With a nil owner it lasts until the phase ends.
func (m *meter) allocate(owner starlark.Value, bytes int) error {
	if bytes < m.untilSample && bytes < sampleBytes {
		m.untilSample -= bytes
		return m.spend(bytes / itemBytes)
	}
	if err := m.spend(bytes / itemBytes); err != nil {
		return err
	}
	if bytes < sampleBytes {
		// The gaps vary, or a loop could have the same one of its values sampled each time.
		m.untilSample = sampleBytes/2 + int(m.random.Uint64()%sampleBytes)
		bytes = sampleBytes
	}
	if alive := follow(owner); alive != nil {
		m.samples = append(m.samples, sample{alive, bytes})
		m.sampledBytes += bytes
	} else {
		m.fixedBytes += bytes
	}
	return m.checkMemory(0)
}
