source: >-
  The README of thunlp/OpenNE, for second-order LINE on its authors' code
overrides:
  - model=line
  - dataset=wiki
  - model.order=second
  - task.probe=plain
  - task.stratify=false
  - task.split=[0.5,0.01]
seeds: [0, 1, 2, 3, 4]
quick: true
control: {name: untrained, overrides: [train.epochs=0]}
metrics:
  micro_f1:
    published: 0.576
    pinned: {mean: 0.6081, sd: 0.0120, control: 0.1497}
