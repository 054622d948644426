priming:
  offline:
    seed: 0
    published: false
    tokens: 0
    min_count: 5
    largest: 300
    resamples: 1000
    redo_search: false
    items: ''
    corpus: ''
    vectors: ''
    your_models: [hal, lsa, ppmi, beagle, skipgram, cbow, wordnet]
    replicate_yours: false
    replicate: true
  paper:
    published: true
    min_count: 10
    largest: 2048
  smoke:
    tokens: 200000
    min_count: 3
    largest: 24
    resamples: 100
