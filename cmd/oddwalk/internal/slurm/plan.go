package slurm

import (
	"slices"
	"strconv"
	"strings"
)

// An entry is a task or a merge in the queue.
type entry struct {
	id, array string // as in 17_3 and 17
	part      int    // 0 for a merge
	leaving   bool   // it has ended or been cancelled, but may still hold its file
}

// A plan sorts the parts by what is to be done about them.
type plan struct {
	missing []int    // the parts that are neither finished nor in the queue
	queued  []int    // the parts that are waiting or running
	arrays  []string // the IDs of the arrays that have those
	leaving []string // the IDs of the jobs that a new array must wait for
	merging bool     // a merge is waiting or running
}

// newPlan plans a run of so many parts, which are counted from 1.
func newPlan(parts int, queue []entry, isFinished func(part int) bool) plan {
	var p plan
	inQueue := map[int]bool{}
	for _, e := range queue {
		switch {
		case e.leaving:
			p.leaving = append(p.leaving, e.id)
		case e.part == 0:
			p.merging = true
		default:
			inQueue[e.part] = true
			if !slices.Contains(p.arrays, e.array) {
				p.arrays = append(p.arrays, e.array)
			}
		}
	}
	for part := 1; part <= parts; part++ {
		switch {
		case inQueue[part]:
			p.queued = append(p.queued, part)
		case !isFinished(part):
			p.missing = append(p.missing, part)
		}
	}
	return p
}

// Ranges spells ascending numbers as sbatch reads them: 1-3,5.
func Ranges(numbers []int) string {
	var runs []string
	for len(numbers) > 0 {
		length := 1
		for length < len(numbers) && numbers[length] == numbers[0]+length {
			length++
		}
		text := strconv.Itoa(numbers[0])
		if length > 1 {
			text += "-" + strconv.Itoa(numbers[length-1])
		}
		runs = append(runs, text)
		numbers = numbers[length:]
	}
	return strings.Join(runs, ",")
}
