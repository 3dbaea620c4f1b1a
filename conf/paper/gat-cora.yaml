source: >-
  Velickovic et al., "Graph Attention Networks", ICLR 2018
overrides: [model=gat, dataset=cora]
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
quick: true
control: {name: mlp, overrides: [model=mlp]}
metrics:
  accuracy:
    published: 0.830
    pinned: {mean: 0.8297, sd: 0.0065, control: 0.5864}
    published_sd: 0.007
    pinned: {mean: 0.8302, sd: 0.0068, control: 0.5864}
