package pages

import "golang.org/x/sys/unix"

func preferHuge(pages []byte) {
	_ = unix.Madvise(pages, unix.MADV_HUGEPAGE) // it is only a hint
}
