# The heat bath for the Ising model on n spins that are all neighbours.
# The sum of the spins has the same gap (Ding, Lubetzky and Peres 2009).
n = param("n", 8)
interaction = param("interaction", 5/4)  # the weight of a pair that agrees: exp(2β/n)

def states():
    return tuples([-1, 1], n)

def weight(spins):
    up = (n + sum(spins)) // 2
    return pow(interaction, n * (n - 1) // 2 - up * (n - up))

def step(spins):
    v = pick(n)
    odds = pow(interaction, sum(spins) - spins[v])
    return spins[:v] + (1 if flip(odds / (1 + odds)) else -1,) + spins[v + 1:]

def lump(spins):
    return sum(spins)
