# The built-in insert-delete chain on the independent sets of --graph.
fugacity = param("fugacity", 1)

def free(v, held):
    return not any([u in held for u in graph.neighbours[v]])

def states():
    found = [set()]
    for v in reversed(range(graph.n)):
        found = found[:1] + [set([v]) | held for held in found if free(v, held)] + found[1:]
    return found

def weight(held):
    return pow(fugacity, len(held))

def step(held):
    v = pick(graph.n)
    if not flip(fugacity / (1 + fugacity)):
        return held - set([v])
    return held | set([v]) if free(v, held) else held
