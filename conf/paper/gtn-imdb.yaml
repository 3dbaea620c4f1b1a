source: >-
  Yun et al., "Graph Transformer Networks", NeurIPS 2019, Table 2
overrides: [model=gtn, dataset=gtn_imdb]
seeds: [0, 1, 2, 3, 4]
control: {name: even selection, overrides: [model.selection_speed=1e-9]}
metrics:
  macro_f1:
    published: 0.6092
    pinned: {mean: 0.5992, sd: 0.0054, control: 0.5877}
