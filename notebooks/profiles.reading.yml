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
