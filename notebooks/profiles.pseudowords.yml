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
    repetitions: 4
    shuffles: 4
    control_dimensions: 300
    items: ''
    lexicon: ''
    vectors: ''
    corpus: ''
    encoder: null
    language: null
    columns: []
    replicate: true
  paper:
    published: true
    dimensions: 1500
    min_count: 120
    pseudowords: 10000
    spoken_words: 5000
    repetitions: 8
    shuffles: 8
  smoke:
    words: 1000
    dimensions: 100
    tokens: 200000
    pseudowords: 300
    spoken_words: 100
    repetitions: 2
    shuffles: 2
    control_dimensions: 50
  limits:
    words: {min: 200, max: 60000}
    dimensions: {min: 10, max: 4000}
    min_count: {min: 1}
    tokens: {min: 0}
    pseudowords: {min: 200, max: 10000}
    spoken_words: {min: 20}
    repetitions: {min: 2, max: 100}
    shuffles: {min: 2, max: 50}
    control_dimensions: {min: 10}
