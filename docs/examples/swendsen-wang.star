# Swendsen and Wang's chain for the Potts model on --graph: recolour random clusters.
# On a tree the gap is 1 − p·(1 − 1/q), where p = 1 − 1/interaction (Ullrich 2012).
q = param("q", 3)
interaction = param("interaction", 2)  # the weight of an edge whose ends agree

def states():
    return tuples(range(q), graph.n)

def weight(colours):
    return pow(interaction, len([u for u, v in graph.edges if colours[u] == colours[v]]))

def step(colours):
    cluster = list(range(graph.n))
    for u, v in graph.edges:
        if colours[u] == colours[v] and cluster[u] != cluster[v] and flip(1 - 1/interaction):
            cluster = [cluster[u] if c == cluster[v] else c for c in cluster]
    colour = {c: pick(q) for c in set(cluster)}
    return [colour[c] for c in cluster]
