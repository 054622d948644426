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
    ratio_epochs: 100
    ladec_share: 1.0
    redo_grid: false
    items: ''
    language: null
    columns: []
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
    ratio_epochs: 60
    ladec_share: 0.015
  limits:
    side: {min: 8, max: 120}
    compounds: {min: 10, max: 230}
    pseudo_compounds: {min: 5, max: 55}
    ratio: {above: 0, max: 1000}
    alpha: {above: 0, max: 1}
    epochs: {min: 1}
    repetitions: {min: 2, max: 100}
    experiment_share: {above: 0, max: 1}
    family_sizes: {min: 1, max: 12, items: 2}
    ratios: {above: 0, max: 1000, items: 2}
    ratio_epochs: {min: 1}
    ladec_share: {min: 0.01, max: 1}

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
    language: null
    columns: []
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
  limits:
    side: {min: 2, max: 200}
    epochs: {min: 1}
    tokens: {min: 108, max: 10000000}
    repetitions: {min: 2, max: 100}
    sizes: {min: 2, max: 4000, items: 1}
    draws: {min: 1, max: 100}
    item_maps: {min: 1, max: 100}

reading:
  offline:
    seed: 0
    published: false
    size: 3000
    cell: 24
    seeds: 2
    slow_seeds: 1
    fast_seeds: 0
    training: 1.0
    sm89_epochs: 150
    attractor_epochs: 900
    accuracy: 0.95
    severities: [0.05, 0.1, 0.2, 0.3, 0.5]
    instances: 3
    reader_size: offline
    items: ''
    lexicon: ''
    language: null
    columns: []
    replicate: true
  paper:
    published: true
    seeds: 5
    slow_seeds: 5
    fast_seeds: 2
    sm89_epochs: 250
    attractor_epochs: 1800
    accuracy: 0.0
    instances: 50
    reader_size: paper
  smoke:
    size: 600
    cell: 6
    training: 0.15
    sm89_epochs: 30
    attractor_epochs: 400
    accuracy: 0.6
    severities: [0.05, 0.3]
    instances: 1
    reader_size: smoke
  limits:
    size: {min: 1, max: 100000}
    cell: {min: 3, max: 1000}
    seeds: {min: 1, max: 100}
    slow_seeds: {min: 1, max: 100}
    fast_seeds: {min: 0, max: 100}
    training: {above: 0, max: 100}
    sm89_epochs: {min: 1, max: 100000}
    attractor_epochs: {min: 1, max: 100000}
    accuracy: {min: 0, max: 1}
    severities: {min: 0, max: 1}
    instances: {min: 1, max: 1000}
    reader_size: {choices: [offline, paper, smoke]}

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

your_words:
  offline:
    items: ''
    language: null
    columns: []
    models: []
    size: offline
    lexicon: ''
    corpus: ''
    vectors: ''
    encoder: null
    seed: 0
  paper:
    size: paper
  smoke:
    size: smoke
  limits:
    size: {choices: [offline, paper, smoke]}

megastudies:
  offline:
    seed: 0
    size: offline
    most: 0
    final: true
    french_encoder: null
    entrant: ''
    language: null
    columns: []
  paper:
    size: paper
    french_encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  smoke:
    size: smoke
    most: 400
  limits:
    size: {choices: [offline, paper, smoke]}
