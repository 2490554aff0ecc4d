# The Metropolis chain on the independent sets of --graph, with no drags.
fugacity = param("fugacity", 1)

def start():
    return set()

def step(held):
    v = pick(graph.n)
    if v in held:
        return held - set([v]) if flip(min(1, 1 / fugacity)) else held
    free = not any([u in held for u in graph.neighbours[v]])
    return held | set([v]) if free and flip(min(1, fugacity)) else held
