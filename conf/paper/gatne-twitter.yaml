source: >-
  Cen et al., "Representation Learning for Attributed Multiplex Heterogeneous Network", KDD 2019, as
  quoted by THUDM/HGB
overrides:
  - model=gatne
  - dataset=twitter
  - task.protocol=gatne
  - task.edge_types=[type1]
seeds: [0, 1, 2, 3, 4]
control: {name: degree product, overrides: [model=degree_product]}
metrics:
  auc:
    published: 0.923
    pinned: {mean: 0.8064, sd: 0.0025, control: 0.9282}
