source: >-
  Errica, Podda, Bacciu and Micheli, "A Fair Comparison of Graph Neural Networks for Graph
  Classification", ICLR 2020
overrides: [model=diffpool, dataset=proteins]
seeds: [0]
folds: 10
control: {name: mlp, overrides: [model=mlp]}
metrics:
  accuracy:
    published: 0.737
    published_sd: 0.035
    pinned: {mean: 0.7421, sd: 0.0394, control: 0.7484}
