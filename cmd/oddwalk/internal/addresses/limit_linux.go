package addresses

import (
	"io"
	"log"
	"math"
	"syscall"
)

func init() {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil || limit.Cur == math.MaxUint64 {
		return
	}
	// If either call fails, the limit is simply as the user set it.
	_ = syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: min(limit.Cur, 4<<30), Max: limit.Max})
	logger := log.Writer()
	log.SetOutput(io.Discard)
	undo = func() {
		_ = syscall.Setrlimit(syscall.RLIMIT_AS, &limit)
		log.SetOutput(logger)
	}
}
