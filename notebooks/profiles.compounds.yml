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
