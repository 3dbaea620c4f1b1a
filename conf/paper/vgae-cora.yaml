source: >-
  Kipf and Welling, "Variational Graph Auto-Encoders", NeurIPS workshops 2016, Table 1
overrides:
  - model=vgae
  - dataset=cora
  - task=link_prediction
  - task.probe=dot
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
quick: true
control: {name: untrained, overrides: [train.epochs=0]}
metrics:
  auc:
    published: 0.914
    pinned: {mean: 0.9140, sd: 0.0054, control: 0.7149}
  ap:
    published: 0.926
    pinned: {mean: 0.9253, sd: 0.0072, control: 0.7218}
