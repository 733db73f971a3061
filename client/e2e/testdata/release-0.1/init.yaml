format: 1
name: herds

# Where a crawl starts if it is given no seeds.
seeds:
  - http://stock-and-herd.test/

# Weight 3 is about the topic wherever it stands, 2 usually is, and 1 only supports the others.
terms:
  3:
    - cattle
    - sheep
    - pasture
  2:
    # From WordNet. A crawl tries these by itself; remove the # from those that you are sure of.
    # - cows, kine, oxen, Bos taurus  # cattle: synonyms
    # - stirk, bullock, steer, bull, cow, moo-cow, beef, beef cattle, Welsh Black, red poll, Africander, dairy cattle  # cattle: narrower terms
    # - boeuf, calf  # cattle: parts
    # - tup, wether, black sheep, domestic sheep, Ovis aries, bellwether, Cotswold, Hampshire, Hampshire down, Exmoor, Cheviot, broadtail  # sheep: narrower terms
    # - trotter, withers  # sheep: parts
    # - pastureland, grazing land, lea, ley, eatage, forage, pasturage  # pasture: synonyms
    # - common land, cow pasture  # pasture: narrower terms

# Phrases whose words mean something else there, and terms that put an article off topic.
ignore: []
exclude: []

# Codes such as en. With none, any language will do.
languages: []

# Lets a crawl add terms, from WordNet and from the pages that are surely on topic.
widen: true

points:
  terms:
    1:
      - cattle
      - sheep
      - pasture
