# On the spanning trees of --graph: drop a random edge, and join the two parts by a random edge.
# The gap is at least 1/(n − 1) (Anari, Liu, Oveis Gharan and Vinzant 2019).

def forest(edges):  # the edges that close no cycle, and the part of each vertex
    kept, part = [], list(range(graph.n))
    for u, v in edges:
        if part[u] != part[v]:
            kept.append((u, v))
            part = [part[u] if p == part[v] else p for p in part]
    return set(kept), part

def start():
    return forest(graph.edges)[0]

def step(tree):
    if not tree:
        return tree
    rest, part = forest(tree - set([pick(sorted(tree))]))
    return rest | set([pick([(u, v) for u, v in graph.edges if part[u] != part[v]])])
