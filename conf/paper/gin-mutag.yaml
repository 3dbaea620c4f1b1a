source: >-
  Xu et al., "How Powerful are Graph Neural Networks?", ICLR 2019, as others quote it
overrides:
  - model=gin
  - dataset=mutag
  - task.protocol=best_epoch
  - train.epochs=200
  - train.patience=null
  - train.batch_size=32
seeds: [0]
folds: 10
control: {name: mlp, overrides: [model=mlp]}
metrics:
  accuracy:
    published: 0.894
    published_sd: 0.056
    pinned: {mean: 0.8886, sd: 0.0456, control: 0.8564}
