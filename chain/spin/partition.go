package spin

// A partition is a union-find structure whose latest unions can be undone.
type partition struct {
	link   []int32 // by vertex: its parent, or at a root minus the size of its class
	joined []union
}

// A union records a root that was put under another, and the link that it had.
type union struct{ root, link int32 }

func (p *partition) reset() {
	for v := range p.link {
		p.link[v] = -1
	}
	p.joined = p.joined[:0]
}

// find takes logarithmic time, since the smaller class always goes under the larger.
func (p *partition) find(v int32) int32 {
	for p.link[v] >= 0 {
		v = p.link[v]
	}
	return v
}

func (p *partition) join(u, v int32) {
	u, v = p.find(u), p.find(v)
	if u == v {
		return
	}
	if p.link[u] > p.link[v] {
		u, v = v, u
	}
	p.joined = append(p.joined, union{v, p.link[v]})
	p.link[u] += p.link[v]
	p.link[v] = u
}

// undo takes back all the unions but the first few.
func (p *partition) undo(keep int) {
	for i := len(p.joined) - 1; i >= keep; i-- {
		last := p.joined[i]
		p.link[p.link[last.root]] -= last.link
		p.link[last.root] = last.link
	}
	p.joined = p.joined[:keep]
}
