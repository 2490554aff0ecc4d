# Each hand touches a random one of n cards, and the two are exchanged.
# The gap is 2/n (Diaconis and Shahshahani 1981).
n = param("n", 5)

def start():
    return tuple(range(1, n + 1))

def step(deck):
    i, j = pick(n), pick(n)
    deck = list(deck)
    deck[i], deck[j] = deck[j], deck[i]
    return deck

def symmetries():  # the cards may be renamed
    return [lambda deck: [card % n + 1 for card in deck],
            lambda deck: [3 - card if card <= 2 else card for card in deck]]
