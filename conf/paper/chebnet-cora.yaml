source: >-
  Kipf and Welling, "Semi-Supervised Classification with Graph Convolutional Networks", ICLR 2017,
  Table 3 (order 2)
overrides: [model=chebnet, dataset=cora]
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
control: {name: mlp, overrides: [model=mlp]}
metrics:
  accuracy:
    published: 0.812
    pinned: {mean: 0.8183, sd: 0.0052, control: 0.5864}
