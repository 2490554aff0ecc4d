package parts

import (
	"errors"
	"math"
	"os"

	"golang.org/x/sys/windows"
)

// held takes a lock that lasts until the file is closed or the process dies, or
// reports that another has it. It locks a byte far past the end, which bars no reader.
func held(file *os.File) bool {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err := windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, &windows.Overlapped{OffsetHigh: math.MaxInt32})
	return errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}
