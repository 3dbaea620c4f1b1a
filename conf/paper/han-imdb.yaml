source: Wang et al., "Heterogeneous Graph Attention Network", WWW 2019, Table 3 (at 20%)
overrides: [model=han, dataset=imdb, task.protocol=knn]
seeds: [0, 1, 2, 3, 4]
quick: true
control: {name: untrained, overrides: [train.epochs=0]}
metrics:
  macro_f1:
    published: 0.5000
    pinned: {mean: 0.5015, sd: 0.0082, control: 0.3688}
  micro_f1:
    published: 0.5573
    pinned: {mean: 0.5457, sd: 0.0076, control: 0.4336}
