package mmatrix

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/oddwalk/oddwalk/internal/work"
)

// An ordering chooses pivots by approximate minimum degree (Amestoy, Davis and Duff, 1996), in the
// graph that joins two states if there is a transition either way.
//
// A state that is still to be eliminated is a variable. One that has been is an element, and stands
// for the clique that it left among its neighbours. Variables with the same neighbours are merged.
type ordering struct {
	neighbours [][]int32 // of a variable: the variables beside it. Of an element: its clique, or nil once absorbed
	elements   [][]int32 // of a variable: the elements whose cliques hold it
	weight     []int32   // the states merged into a variable; 0 for anything else
	degree     []int32   // of a variable: a bound on the weight of its neighbours. Of an element: its clique's weight
	merged     [][]int32 // the other states that a variable stands for
	remaining  int32     // the weight of all variables
	queue      degreeQueue

	step    int32   // counts the pivots
	visited []int32 // the last step at which a variable was in the pivot's clique, or an element met it
	outside []int32 // the weight of an element's clique that is not in the pivot's
	hashed  []hashedVariable
	spent   work.Budget
}

type hashedVariable struct {
	hash     uint32
	variable int32
}

// linkCost is the work for each link of the graph that the ordering reads.
const linkCost work.Budget = 10

// minimumDegree returns the states that are not stopped, in groups to be eliminated one after another.
// It gives up as soon as it, or the elimination, is seen to pass the budget.
func minimumDegree(ctx context.Context, s *System, budget work.Budget) ([][]int32, error) {
	o, hubs := newOrdering(s)
	var groups [][]int32
	for o.remaining > 0 {
		group, border := o.eliminate(o.queue.pop())
		groups = append(groups, group)
		o.spent += frontCost(len(group), len(group)+border)
		if o.spent+frontCost(border, border) > budget {
			return nil, work.ErrBudget
		}
		if o.step%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	if len(hubs) > 0 {
		groups = append(groups, hubs)
	}
	return groups, nil
}

// newOrdering sets aside the hubs: states with so many transitions that to keep their lists up to
// date would take quadratic time. They are eliminated last.
func newOrdering(s *System) (o *ordering, hubs []int32) {
	n := s.len()
	o = &ordering{
		neighbours: make([][]int32, n), elements: make([][]int32, n), merged: make([][]int32, n),
		weight: make([]int32, n), degree: make([]int32, n), visited: make([]int32, n), outside: make([]int32, n),
		queue: newDegreeQueue(n),
	}
	links := make([]int, n)
	total := 0
	s.eachArc(func(x, y int32, _ int) {
		links[x]++
		links[y]++
	})
	for x, count := range links {
		switch {
		case s.Stopped[x]:
		case float64(count) > 20*math.Sqrt(float64(n)):
			hubs = append(hubs, int32(x))
		default:
			o.weight[x] = 1
			o.remaining++
			total += count
		}
	}
	const roomForElements = 4
	storage := make([]int32, total+roomForElements*n)
	carve := func(room int) []int32 {
		list := storage[:0:room]
		storage = storage[room:]
		return list
	}
	for x, count := range links {
		if o.weight[x] > 0 {
			o.neighbours[x] = carve(count)
			o.elements[x] = carve(roomForElements)
		}
	}
	s.eachArc(func(x, y int32, _ int) {
		if o.weight[x] > 0 && o.weight[y] > 0 {
			o.neighbours[x] = append(o.neighbours[x], y)
			o.neighbours[y] = append(o.neighbours[y], x)
		}
	})
	for x := range int32(n) {
		if o.weight[x] > 0 {
			slices.Sort(o.neighbours[x])
			o.neighbours[x] = slices.Compact(o.neighbours[x])
			o.degree[x] = int32(len(o.neighbours[x]))
			o.queue.insert(x, o.degree[x])
		}
	}
	return o, hubs
}

// eachArc visits the transitions from the states that are not stopped.
func (s *System) eachArc(visit func(x, y int32, entry int)) {
	for x, stopped := range s.Stopped {
		for e := s.Offsets[x]; e < s.Offsets[x+1] && !stopped; e++ {
			visit(int32(x), s.Targets[e], e)
		}
	}
}

// eliminate turns a variable into an element. It returns the states that go with it, and the
// weight of its clique.
func (o *ordering) eliminate(pivot int32) (group []int32, border int) {
	o.step++
	group = o.remove(pivot, nil)
	clique := o.gatherClique(pivot)
	o.measureElements(clique)
	o.hashed = o.hashed[:0]
	for _, x := range clique {
		o.queue.delete(x)
		hash := o.prune(x)
		if len(o.neighbours[x])+len(o.elements[x]) == 0 { // so eliminating it as well makes no fill
			group = o.remove(x, group)
			continue
		}
		o.elements[x] = append(o.elements[x], pivot)
		o.hashed = append(o.hashed, hashedVariable{hash, x})
	}
	o.mergeTwins()

	clique = slices.DeleteFunc(clique, func(x int32) bool { return o.weight[x] == 0 })
	var weight int32
	for _, x := range clique {
		weight += o.weight[x]
	}
	for _, x := range clique {
		o.degree[x] = min(o.degree[x]+weight, o.remaining) - o.weight[x]
		o.queue.insert(x, o.degree[x])
	}
	o.neighbours[pivot] = clique
	o.degree[pivot] = weight
	return group, int(weight)
}

// remove takes a variable out of the graph, and appends its states to a group.
func (o *ordering) remove(x int32, group []int32) []int32 {
	o.remaining -= o.weight[x]
	o.weight[x] = 0
	return append(append(group, x), o.merged[x]...)
}

// gatherClique returns the variables that the pivot is joined to, and absorbs its elements.
func (o *ordering) gatherClique(pivot int32) (clique []int32) {
	gather := func(variables []int32) {
		for _, x := range variables {
			if o.weight[x] > 0 && o.visited[x] != o.step {
				o.visited[x] = o.step
				clique = append(clique, x)
			}
		}
	}
	clique = make([]int32, 0, min(o.degree[pivot], 32))
	gather(o.neighbours[pivot])
	for _, e := range o.elements[pivot] {
		gather(o.neighbours[e])
		o.neighbours[e] = nil
	}
	return clique
}

// measureElements sets outside, for each element that meets the clique.
func (o *ordering) measureElements(clique []int32) {
	for _, x := range clique {
		for _, e := range o.elements[x] {
			if o.visited[e] != o.step {
				o.visited[e] = o.step
				o.outside[e] = o.degree[e]
			}
			o.outside[e] -= o.weight[x]
		}
	}
}

// prune drops the links of a variable that the pivot's clique makes needless. It bounds the weight
// of its neighbours outside that clique, and returns a hash of the links that are left.
func (o *ordering) prune(x int32) (hash uint32) {
	o.spent += linkCost * work.Budget(4+len(o.elements[x])+len(o.neighbours[x]))
	degree := 0
	elements := o.elements[x][:0]
	for _, e := range o.elements[x] {
		if o.outside[e] == 0 {
			o.neighbours[e] = nil
		}
		if o.neighbours[e] != nil {
			elements = append(elements, e)
			degree += int(o.outside[e])
			hash += uint32(e)
		}
	}
	neighbours := o.neighbours[x][:0]
	for _, y := range o.neighbours[x] {
		if o.weight[y] > 0 && o.visited[y] != o.step {
			neighbours = append(neighbours, y)
			degree += int(o.weight[y])
			hash += uint32(y)
		}
	}
	o.elements[x] = elements
	o.neighbours[x] = neighbours
	o.degree[x] = int32(min(int(o.degree[x]), degree))
	return hash
}

// mergeTwins merges the variables of the clique that have the same links. Equal lists are in the
// same order: neighbours ascending, and elements as they were made.
func (o *ordering) mergeTwins() {
	slices.SortFunc(o.hashed, func(a, b hashedVariable) int { return cmp.Compare(a.hash, b.hash) })
	for i, first := range o.hashed {
		x := first.variable
		for _, second := range o.hashed[i+1:] {
			if second.hash != first.hash || o.weight[x] == 0 {
				break
			}
			y := second.variable
			twins := slices.Equal(o.elements[x], o.elements[y]) && slices.Equal(o.neighbours[x], o.neighbours[y])
			if twins && o.weight[y] > 0 {
				o.weight[x] += o.weight[y]
				o.weight[y] = 0
				o.merged[x] = append(append(o.merged[x], y), o.merged[y]...)
			}
		}
	}
}

// A degreeQueue holds the variables in a doubly linked list for each degree. Node n+d heads list d.
type degreeQueue struct {
	next, previous []int32
	n, least       int32 // no list below least has a variable
}

func newDegreeQueue(n int) degreeQueue {
	q := degreeQueue{next: make([]int32, 2*n+1), previous: make([]int32, 2*n+1), n: int32(n)}
	for i := range q.next {
		q.next[i] = int32(i)
		q.previous[i] = int32(i)
	}
	return q
}

func (q *degreeQueue) insert(x, degree int32) {
	head := q.n + degree
	q.next[x] = q.next[head]
	q.previous[x] = head
	q.previous[q.next[x]] = x
	q.next[head] = x
	q.least = min(q.least, degree)
}

func (q *degreeQueue) delete(x int32) {
	q.next[q.previous[x]] = q.next[x]
	q.previous[q.next[x]] = q.previous[x]
}

// pop removes and returns a variable of least degree, of which there must be one.
func (q *degreeQueue) pop() int32 {
	for q.next[q.n+q.least] >= q.n {
		q.least++
	}
	x := q.next[q.n+q.least]
	q.delete(x)
	return x
}
