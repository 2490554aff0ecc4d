# Two urns hold r and n − r balls, and a random ball of each changes urn.
# The gap is n/(r·(n − r)) (Diaconis and Shahshahani 1987).
n = param("n", 8)
r = param("r", n // 2)

def states():  # the balls in the first urn
    return [set(urn) for urn in combinations(range(n), r)]

def step(urn):
    others = [ball for ball in range(n) if ball not in urn]
    return urn ^ set([pick(sorted(urn)), pick(others)])

def lump(urn):  # how many of its first balls it still holds
    return len([ball for ball in urn if ball < r])
