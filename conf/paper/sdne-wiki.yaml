source: >-
  The README of thunlp/OpenNE, for its own SDNE
overrides:
  - model=sdne
  - dataset=wiki
  - task.probe=plain
  - task.stratify=false
  - task.split=[0.5,0.01]
seeds: [0, 1, 2, 3, 4]
quick: true
control: {name: untrained, overrides: [train.epochs=0]}
metrics:
  micro_f1:
    published: 0.643
    pinned: {mean: 0.6431, sd: 0.0198, control: 0.3842}
