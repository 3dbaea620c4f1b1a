source: >-
  Wang et al., "Heterogeneous Graph Attention Network", WWW 2019, Tables 3 (at 20%) and 4
overrides: [model=metapath2vec, dataset=dblp, task.protocol=knn]
seeds: [0, 1, 2, 3, 4]
quick: true
control: {name: untrained, overrides: [train.epochs=0]}
metrics:
  macro_f1:
    published: 0.9016
    pinned: {mean: 0.9204, sd: 0.0012, control: 0.2402}
  micro_f1:
    published: 0.9153
    pinned: {mean: 0.9295, sd: 0.0013, control: 0.2758}
  nmi:
    published: 0.743
    pinned: {mean: 0.8035, sd: 0.0052, control: 0.0012}
