source: >-
  Derr, Ma and Tang, "Signed Graph Convolutional Network", ICDM 2018, Tables III and IV
overrides: [model=sgcn, dataset=bitcoin_otc, dataset.directed=false, task.protocol=sgcn]
seeds: [0, 1, 2, 3, 4]
control: {name: untrained, overrides: [train.epochs=0]}
metrics:
  hard_auc:
    published: 0.823
    pinned: {mean: 0.8037, sd: 0.0057, control: 0.7521}
  f1:
    published: 0.925
    pinned: {mean: 0.9132, sd: 0.0041, control: 0.8711}
