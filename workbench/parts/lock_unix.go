//go:build unix

package parts

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// held takes a lock that lasts until the file is closed or the process dies, or
// reports that another has it. Some cluster file systems have no locks at all.
func held(file *os.File) bool {
	return errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK)
}
