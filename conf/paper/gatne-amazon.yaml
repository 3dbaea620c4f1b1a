source: >-
  Cen et al., "Representation Learning for Attributed Multiplex Heterogeneous Network", KDD 2019, as
  quoted by THUDM/HGB
overrides: [model=gatne, dataset=amazon, task.protocol=gatne]
seeds: [0, 1, 2, 3, 4]
control: {name: common neighbours, overrides: [model=common_neighbours]}
metrics:
  auc:
    published: 0.9744
    pinned: {mean: 0.9780, sd: 0.0003, control: 0.9609}
