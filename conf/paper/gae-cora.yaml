source: >-
  Kipf and Welling, "Variational Graph Auto-Encoders", NeurIPS workshops 2016, Table 1
overrides:
  - model=gae
  - dataset=cora
  - task=link_prediction
  - task.probe=dot
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
quick: true
control: {name: untrained, overrides: [train.epochs=0]}
metrics:
  auc:
    published: 0.91
    pinned: {mean: 0.9059, sd: 0.0104, control: 0.7162}
  ap:
    published: 0.92
    pinned: {mean: 0.9157, sd: 0.0110, control: 0.7247}
