source: >-
  Luo, Shi and Wu, "Classic GNNs are Strong Baselines: Reassessing GNNs for Node Classification",
  NeurIPS 2024, as its repository reports them
overrides: [model=gcn, dataset=photo]
seeds: [0, 1, 2]
control: {name: mlp, overrides: [model=mlp]}
metrics:
  accuracy:
    published: 0.961
    published_sd: 0.0046
    pinned: {mean: 0.9577, sd: 0.0031, control: 0.8943}
