source: >-
  Schlichtkrull et al., "Modeling Relational Data with Graph Convolutional Networks", ESWC 2018, as
  quoted in the README of DGL's example
overrides: [model=rgcn, dataset=aifb]
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
quick: true
control: {name: gcn, overrides: [model=gcn]}
metrics:
  accuracy:
    published: 0.9583
    pinned: {mean: 0.9611, sd: 0.0143, control: 0.9556}
