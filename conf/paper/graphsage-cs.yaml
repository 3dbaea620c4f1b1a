source: >-
  Luo, Shi and Wu, "Classic GNNs are Strong Baselines: Reassessing GNNs for Node Classification",
  NeurIPS 2024, as its repository reports them
overrides: [model=graphsage, dataset=cs]
seeds: [0, 1, 2]
control: {name: mlp, overrides: [model=mlp]}
metrics:
  accuracy:
    published: 0.9638
    published_sd: 0.0011
    pinned: {mean: 0.9601, sd: 0.0007, control: 0.9500}
