source: >-
  Gao et al., "BiNE: Bipartite Network Embedding", SIGIR 2018. Its figures are means of ten splits,
  and its authors published one
overrides: [model=bine, dataset=bine_wiki, task.protocol=bine]
seeds: [0, 1, 2, 3, 4]
control: {name: popularity, overrides: [model=popularity]}
metrics:
  auc:
    published: 0.9291
    pinned: {mean: 0.9552, sd: 0.0000, control: 0.9438}
