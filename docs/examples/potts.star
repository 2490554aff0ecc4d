# The heat bath for the Potts model with q colours on --graph.
q = param("q", 3)
interaction = param("interaction", 2)  # the weight of an edge whose ends agree

def states():
    return tuples(range(q), graph.n)

def weight(colours):
    return pow(interaction, len([u for u, v in graph.edges if colours[u] == colours[v]]))

def step(colours):
    v = pick(graph.n)
    odds = [1] * q
    for u in graph.neighbours[v]:
        odds[colours[u]] *= interaction
    return colours[:v] + (choose(odds),) + colours[v + 1:]
