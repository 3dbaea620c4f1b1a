source: >-
  Errica, Podda, Bacciu and Micheli, "A Fair Comparison of Graph Neural Networks for Graph
  Classification", ICLR 2020
overrides: [model=gin, dataset=nci1]
seeds: [0]
folds: 10
control: {name: mlp, overrides: [model=mlp]}
metrics:
  accuracy:
    published: 0.8
    published_sd: 0.014
    pinned: {mean: 0.8083, sd: 0.0113, control: 0.6552}
