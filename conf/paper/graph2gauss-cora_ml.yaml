source: >-
  Bojchevski and Guennemann, "Deep Gaussian Embedding of Graphs", ICLR 2018; the one run in the
  example notebook of its code
overrides:
  - model=graph2gauss
  - dataset=cora_ml
  - task=link_prediction
  - task.split=[0.85,0.1]
  - task.probe=gaussian
  - model.variances=true
  - train.probe_each_epoch=true
  - train.epochs=300
  - train.patience=50
seeds: [0, 1, 2, 3, 4]
control: {name: untrained, overrides: [train.epochs=0]}
metrics:
  auc:
    published: 0.9753
    pinned: {mean: 0.9556, sd: 0.0074, control: 0.6408}
