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
