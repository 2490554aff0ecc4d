# The interchange process: the ends of a random edge of --graph exchange their particles.
# The gap is that of one particle (Caputo, Liggett and Richthammer 2010).
particles = param("particles", graph.n)

def start():  # the vertex of each particle
    return tuple(range(graph.n)[:particles])

def step(places):
    u, v = pick(graph.edges)
    return [v if at == u else u if at == v else at for at in places]

def lump(places):
    return places[0]
