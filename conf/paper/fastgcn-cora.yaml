source: >-
  Chen, Ma and Xiao, "FastGCN: Fast Learning with Graph Convolutional Networks via Importance
  Sampling", ICLR 2018
overrides: [model=fastgcn, dataset=cora, task.split=full]
seeds: [0, 1, 2, 3, 4]
control: {name: mlp, overrides: [model=mlp]}
metrics:
  accuracy:
    published: 0.85
    pinned: {mean: 0.8440, sd: 0.0053, control: 0.7570}
