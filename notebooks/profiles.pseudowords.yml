pseudowords:
  offline:
    seed: 0
    published: false
    words: 20000
    dimensions: 600
    min_count: 10
    tokens: 0
    pseudowords: 2000
    spoken_words: 1000
    repetitions: 8
    shuffles: 2
    control_dimensions: 300
    items: ''
    lexicon: ''
    vectors: ''
    replicate: true
  paper:
    published: true
    dimensions: 1500
    min_count: 120
    pseudowords: 10000
    spoken_words: 5000
    shuffles: 3
  smoke:
    words: 1000
    dimensions: 100
    tokens: 200000
    pseudowords: 300
    spoken_words: 100
    repetitions: 2
    shuffles: 1
    control_dimensions: 50
