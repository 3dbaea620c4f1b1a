source: >-
  Derr, Ma and Tang, "Signed Graph Convolutional Network", ICDM 2018, Tables III and IV
overrides: [model=sgcn, dataset=bitcoin_alpha, dataset.directed=false, task.protocol=sgcn]
seeds: [0, 1, 2, 3, 4]
quick: true
control: {name: untrained, overrides: [train.epochs=0]}
metrics:
  hard_auc:
    published: 0.796
    pinned: {mean: 0.7656, sd: 0.0072, control: 0.7220}
  f1:
    published: 0.917
    pinned: {mean: 0.9292, sd: 0.0031, control: 0.8649}
