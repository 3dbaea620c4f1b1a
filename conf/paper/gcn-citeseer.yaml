source: >-
  Kipf and Welling, "Semi-Supervised Classification with Graph Convolutional Networks", ICLR 2017,
  Table 2
overrides: [model=gcn, dataset=citeseer]
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
quick: true
control: {name: mlp, overrides: [model=mlp]}
metrics:
  accuracy:
    published: 0.703
    pinned: {mean: 0.7141, sd: 0.0085, control: 0.5689}
