source: >-
  Kipf and Welling, "Semi-Supervised Classification with Graph Convolutional Networks", ICLR 2017,
  Table 2
overrides: [model=gcn, dataset=cora]
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
quick: true
control: {name: mlp, overrides: [model=mlp]}
metrics:
  accuracy:
    published: 0.815
    pinned: {mean: 0.8185, sd: 0.0061, control: 0.5864}
