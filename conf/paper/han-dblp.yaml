source: Wang et al., "Heterogeneous Graph Attention Network", WWW 2019, Tables 3 (at 20%) and 4
overrides: [model=han, dataset=dblp, task.protocol=knn]
seeds: [0, 1, 2, 3, 4]
control: {name: untrained, overrides: [train.epochs=0]}
metrics:
  macro_f1:
    published: 0.9224
    pinned: {mean: 0.9252, sd: 0.0029, control: 0.7238}
  micro_f1:
    published: 0.9311
    pinned: {mean: 0.9337, sd: 0.0027, control: 0.7567}
  nmi:
    published: 0.7912
    pinned: {mean: 0.7855, sd: 0.0054, control: 0.2002}
  ari:
    published: 0.8476
    pinned: {mean: 0.8444, sd: 0.0064, control: 0.1751}
