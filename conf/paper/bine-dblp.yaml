source: >-
  Gao et al., "BiNE: Bipartite Network Embedding", SIGIR 2018. Its figures are means of ten splits,
  and its authors published one
overrides: [model=bine, dataset=bine_dblp, task.protocol=bine]
seeds: [0, 1, 2, 3, 4]
quick: true
control: {name: popularity, overrides: [model=popularity]}
metrics:
  f1_at_10:
    published: 0.1137
    pinned: {mean: 0.1104, sd: 0.0003, control: 0.1111}
  map_at_10:
    published: 0.2047
    pinned: {mean: 0.2026, sd: 0.0002, control: 0.2057}
