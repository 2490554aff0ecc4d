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
	instructions uint64 // of Starlark's interpreter
	// work is done inside operators and built-in functions. Its unit is about the time
	// that it takes to copy one item of a list.
	work  int
	bytes int // of the values that are in use at one time
}

var (
	loadLimits = limits{phase: "to list and weigh its states", instructions: 100_000_000, work: 600_000_000, bytes: 1 << 30}
	stepLimits = limits{phase: "in one step", instructions: 5_000_000, work: 50_000_000, bytes: 1 << 27}
)

const (
	// maxCalls is the deepest recursion. It is just short of the interpreter's own limit.
	maxCalls = 99_999
	// workPerCheck is the work between two looks at the context.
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
	thread starlark.Thread
	ctx    context.Context
	limits limits
	// overran says that the thread was cancelled at the limit on instructions.
	overran bool

	work, nextCheck int

	samples      []sample
	sampledBytes int // the sum over samples
	fixedBytes   int // of what cannot be followed, and so counts until the phase ends
	untilSample  int // bytes
	random       rand.PCG

	hooks    hooks
	pending  pending
	openKeys int       // of the dicts that are being made
	operands []operand // the left ones of the operators that are being evaluated
	line     int       // of the last return from step
	walker   *walker   // nil while the script is loaded
}

// A sample is a value that stands for some bytes of memory while it is alive.
type sample struct {
	alive func() bool
	bytes int
}

// meterKey is where a thread keeps its meter.
const meterKey = "meter"

func meterOf(thread *starlark.Thread) *meter { return thread.Local(meterKey).(*meter) }

// newMeter returns a meter whose thread prints nothing.
func newMeter(ctx context.Context, l limits) *meter {
	m := &meter{ctx: ctx, limits: l}
	m.hooks.meter, m.pending.meter = m, m
	m.thread.SetLocal(meterKey, m)
	m.thread.Print = func(*starlark.Thread, string) {}
	m.thread.OnMaxSteps = func(thread *starlark.Thread) {
		m.overran = true
		thread.Cancel("too many instructions")
	}
	m.thread.SetMaxExecutionSteps(l.instructions)
	m.reset()
	return m
}

// reset begins a phase, with nothing counted.
func (m *meter) reset() {
	m.thread.Steps = 0
	m.work, m.nextCheck = 0, workPerCheck
	m.samples = nil
	m.sampledBytes, m.fixedBytes = 0, 0
	m.untilSample = sampleBytes
	m.openKeys = 0
	m.random.Seed(1, 1)
}

// errInstructions is the refusal of a thread that overran.
func (m *meter) errInstructions() error {
	return work.Limitf("the script ran more than %d instructions %s; is there an endless loop?",
		m.limits.instructions, m.limits.phase)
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
	if err := m.spend(bytes / itemBytes); err != nil {
		return err
	}
	if bytes < sampleBytes {
		m.untilSample -= bytes
		if m.untilSample > 0 {
			return nil
		}
		// The gaps vary, or a loop could have the same one of its values sampled each time.
		m.untilSample += sampleBytes/2 + int(m.random.Uint64()%sampleBytes)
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
