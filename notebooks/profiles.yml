# Each study's papermill parameters. `offline` repeats the notebook's own defaults, so that a run
# can tell when they were edited. The other profiles list what they change.

compounds:
  offline:
    seed: 0
    published: false
    side: 40
    compounds: 200
    pseudo_compounds: 50
    ratio: 10.0
    alpha: 0.1
    epochs: 30
    repetitions: 3
    experiment_share: 0.25
    family_sizes: [1, 2, 4, 8]
    ratios: [1, 3, 10, 30]
    redo_grid: false
    items: ''
    train_on_items: true
    replicate: true
  paper:
    published: true
    epochs: 100
    repetitions: 5
    experiment_share: 0.5
  smoke:
    side: 16
    compounds: 32
    pseudo_compounds: 10
    epochs: 20
    repetitions: 2
    experiment_share: 0.75
    family_sizes: [1, 4]
    ratios: [1, 10]

global_space:
  offline:
    seed: 0
    side: 25
    epochs: 50
    tokens: 10000
    repetitions: 4
    sizes: [100, 250, 500]
    draws: 1
    redo_search: false
    items: ''
    lexicon: ''
    language: en
    item_maps: 1
    replicate: true
  paper:
    epochs: 100
    repetitions: 8
    sizes: [100, 250, 500, 1000, 2000]
    draws: 3
  smoke:
    side: 12
    epochs: 10
    tokens: 2000
    repetitions: 2
    sizes: [40, 100]

reading:
  offline:
    seed: 0
    published: false
    size: 3000
    cell: 24
    seeds: 2
    slow_seeds: 1
    training: 1.0
    sm89_epochs: 150
    accuracy: 0.95
    attractor_epochs: 900
    severities: [0.05, 0.1, 0.2, 0.3, 0.5]
    instances: 3
    lexicon: ''
    items: ''
    replicate: true
  paper:
    published: true
    seeds: 5
    slow_seeds: 5
    sm89_epochs: 250
    accuracy: 0.992
    attractor_epochs: 1800
    instances: 50
  smoke:
    size: 600
    cell: 6
    seeds: 2
    training: 0.15
    sm89_epochs: 30
    attractor_epochs: 400
    accuracy: 0.6
    severities: [0.05, 0.3]
    instances: 1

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
