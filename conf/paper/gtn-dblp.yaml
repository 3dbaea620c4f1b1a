source: >-
  Yun et al., "Graph Transformer Networks", NeurIPS 2019, Table 2
overrides: [model=gtn, dataset=gtn_dblp]
seeds: [0, 1, 2, 3, 4]
control: {name: even selection, overrides: [model.selection_speed=1e-9]}
metrics:
  macro_f1:
    published: 0.9418
    pinned: {mean: 0.9420, sd: 0.0033, control: 0.9289}
