source: >-
  Sankar et al., "Dynamic Graph Representation Learning via Self-Attention Networks", ICLR workshops
  2019: macro AUC
overrides: [model=dysat, dataset=enron, task.protocol=dysat, task.steps=11]
seeds: [0, 1, 2, 3, 4]
control: {name: past counts, overrides: [model=past_counts]}
metrics:
  auc:
    published: 0.866
    pinned: {mean: 0.8607, sd: 0.0064, control: 0.7869}
