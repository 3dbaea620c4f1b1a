source: >-
  Errica, Podda, Bacciu and Micheli, "A Fair Comparison of Graph Neural Networks for Graph
  Classification", ICLR 2020
overrides: [model=dgcnn, dataset=nci1]
seeds: [0]
folds: 10
control: {name: mlp, overrides: [model=mlp]}
metrics:
  accuracy:
    published: 0.764
    published_sd: 0.017
    pinned: {mean: 0.7452, sd: 0.0135, control: 0.6552}
