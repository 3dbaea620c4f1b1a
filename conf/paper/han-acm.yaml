source: Wang et al., "Heterogeneous Graph Attention Network", WWW 2019, Tables 3 (at 20%) and 4
overrides: [model=han, dataset=acm, task.protocol=knn]
seeds: [0, 1, 2, 3, 4]
control: {name: untrained, overrides: [train.epochs=0]}
metrics:
  macro_f1:
    published: 0.8940
    pinned: {mean: 0.8903, sd: 0.0042, control: 0.7415}
  micro_f1:
    published: 0.8922
    pinned: {mean: 0.8885, sd: 0.0042, control: 0.7372}
  nmi:
    published: 0.6156
    pinned: {mean: 0.6533, sd: 0.0066, control: 0.3642}
