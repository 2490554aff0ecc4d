# Take a random one of n cards, and put it back at a random place.
# The gap is (n + 2)/n² (Dieker and Saliola 2018).
n = param("n", 5)

def start():
    return tuple(range(1, n + 1))

def step(deck):
    deck = list(deck)
    card = deck.pop(pick(n))
    deck.insert(pick(n), card)
    return deck

def symmetries():  # the cards may be renamed
    return [lambda deck: [card % n + 1 for card in deck],
            lambda deck: [3 - card if card <= 2 else card for card in deck]]
