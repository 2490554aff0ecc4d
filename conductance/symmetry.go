package conductance

import (
	"encoding/binary"
	"slices"

	"github.com/oddwalk/oddwalk/internal/flow"
)

// elements lists elements of the group with the given generators, without the
// identity. Any of them can prune, so a large group is cut short. Those that move few
// vertices prune soonest, so the conjugates of such generators come first.
func elements(generators [][]int32) (list [][]int32) {
	if len(generators) == 0 {
		return nil
	}
	n := len(generators[0])
	limit := min(1<<11, 1<<20/n)
	image := make([]int32, n)
	seen := map[string]bool{}
	var key []byte
	add := func(image []int32) {
		key, _ = binary.Append(key[:0], binary.LittleEndian, image) // fails only for other types
		if len(list) < limit && !seen[string(key)] && moved(image) > 0 {
			list, seen[string(key)] = append(list, slices.Clone(image)), true
		}
	}
	// extend closes the list from a place on, under products or under conjugation.
	extend := func(from int, conjugate bool) {
		for i := from; i < len(list) && len(list) < limit; i++ {
			for _, generator := range generators {
				for v, u := range list[i] {
					if conjugate {
						v = int(generator[v])
					}
					image[v] = generator[u]
				}
				add(image)
			}
		}
	}
	for _, generator := range slices.SortedStableFunc(slices.Values(generators), func(a, b []int32) int { return moved(a) - moved(b) }) {
		from := len(list)
		add(generator)
		extend(from, true)
	}
	extend(0, false)
	return list
}

func moved(image []int32) (count int) {
	for v, u := range image {
		if v != int(u) {
			count++
		}
	}
	return count
}

// breakSymmetry discards the sets that have an image earlier in the search tree,
// and reports whether any are left.
//
// Follow the image of a set down the branches that led here, complemented if need
// be so that it holds the root. If it keeps to them until one at which we took the
// second side and it takes the first, it comes earlier. Of all the best sets, the
// earliest is never discarded. This holds however the branches were chosen.
func (b *brancher) breakSymmetry() bool {
	sides, root := b.network.Sides, b.branches[0].vertex
	watches := b.watches[b.watched:]
	b.watched = len(b.watches)
	b.work += 2 * int64(len(watches))
next:
	for _, w := range watches {
		image := b.group[w.element]
		sign := sides[image[root]]
		for ; sign != flow.Free && int(w.branch) < len(b.branches); w.branch++ {
			branch := b.branches[w.branch]
			u := image[branch.vertex]
			switch side := sign * sides[u]; {
			case side == branch.side:
			case side == flow.Free && branch.role == secondBranch:
				b.pin(pin{u, sign * branch.side, forced})
			case side == flow.Free:
				b.watches = append(b.watches, w)
				continue next
			case branch.role == secondBranch:
				return false
			default: // the image comes later, here and in all that is below
				continue next
			}
		}
		b.watches = append(b.watches, w)
	}
	return true
}

// A watch says up to which branch the image under an element of the group has been followed.
type watch struct{ element, branch int32 }
