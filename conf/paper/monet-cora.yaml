source: >-
  Monti et al., "Geometric Deep Learning on Graphs and Manifolds Using Mixture Model CNNs", CVPR
  2017, as others quote it
overrides: [model=monet, dataset=cora]
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
control: {name: mlp, overrides: [model=mlp]}
metrics:
  accuracy:
    published: 0.817
    pinned: {mean: 0.8230, sd: 0.0037, control: 0.5864}
