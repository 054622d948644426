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
