source: >-
  Wu et al., "Simplifying Graph Convolutional Networks", ICML 2019, as the README of its code gives
  it
overrides: [model=sgc, dataset=cora]
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
quick: true
control: {name: no hops, overrides: [model.hops=0]}
metrics:
  accuracy:
    published: 0.81
    pinned: {mean: 0.8104, sd: 0.0005, control: 0.5654}
