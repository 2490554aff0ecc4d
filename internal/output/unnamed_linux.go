package output

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// createUnnamed creates a file with no name in a folder: see O_TMPFILE in open(2). It fails on file
// systems that have no such files, such as NFS, and where [link] could not name it for want of /proc.
func createUnnamed(dir string) (*os.File, error) {
	fd, err := unix.Open(dir, unix.O_WRONLY|unix.O_TMPFILE|unix.O_CLOEXEC, 0o666)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), dir)
	if _, err := os.Lstat(descriptorPath(file)); err != nil {
		_ = file.Close() // nothing was written
		return nil, err
	}
	return file, nil
}

// link gives an unnamed file a name that is not in use.
func link(file *os.File, name string) error {
	return unix.Linkat(unix.AT_FDCWD, descriptorPath(file), unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW)
}

func descriptorPath(file *os.File) string { return "/proc/self/fd/" + strconv.Itoa(int(file.Fd())) }
