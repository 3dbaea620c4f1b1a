source: >-
  The authors' one run on their published fold, in readme_sigat.md of huangjunjie-cs/SiGAT
overrides: [model=sigat, dataset=bitcoin_alpha, task.protocol=sigat]
seeds: [0, 1, 2, 3, 4]
quick: true
control: {name: untrained, overrides: [train.epochs=0]}
metrics:
  auc:
    published: 0.8887
    pinned: {mean: 0.8703, sd: 0.0113, control: 0.6758}
  macro_f1:
    published: 0.6767
    pinned: {mean: 0.6701, sd: 0.0168, control: 0.4844}
