source: >-
  Sankar et al., "Dynamic Graph Representation Learning via Self-Attention Networks", ICLR workshops
  2019: macro AUC
overrides: [model=dysat, dataset=uci, task.protocol=dysat, task.steps=12]
seeds: [0, 1, 2]
control: {name: past counts, overrides: [model=past_counts]}
metrics:
  auc:
    published: 0.8581
    pinned: {mean: 0.7328, sd: 0.0298, control: 0.7148}
