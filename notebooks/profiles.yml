# Each study's papermill parameters. `offline` repeats the notebook's own defaults, so that a run
# can tell when they were edited. The other profiles list what they change.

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
