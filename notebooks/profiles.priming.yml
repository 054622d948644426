priming:
  offline:
    seed: 0
    published: false
    tokens: 0
    min_count: 5
    largest: 300
    repetitions: 1
    resamples: 1000
    redo_search: false
    items: ''
    language: null
    columns: []
    corpus: ''
    vectors: ''
    encoder: null
    your_models: [hal, lsa, ppmi, beagle, skipgram, cbow, wordnet]
    replicate_yours: false
    replicate: true
  paper:
    published: true
    min_count: 10
    largest: 2048
    repetitions: 3
    encoder: sentence-transformers/all-MiniLM-L6-v2
  smoke:
    tokens: 200000
    min_count: 3
    largest: 24
    resamples: 100
  limits:
    seed: {min: 0}
    tokens: {min: 0}
    min_count: {min: 1}
    largest: {min: 2, max: 4096}
    repetitions: {min: 1, max: 100}
    resamples: {min: 20, max: 100000}
    your_models: {choices: [hal, lsa, ppmi, beagle, skipgram, cbow, wordnet]}
