source: >-
  The authors' one run on their published fold, in readme_sdgnn.md of huangjunjie-cs/SiGAT
overrides: [model=sdgnn, dataset=bitcoin_alpha, task.protocol=sigat]
seeds: [0, 1, 2, 3, 4]
quick: true
control: {name: untrained, overrides: [train.epochs=0]}
metrics:
  auc:
    published: 0.881
    pinned: {mean: 0.8872, sd: 0.0033, control: 0.6747}
  macro_f1:
    published: 0.7311
    pinned: {mean: 0.7283, sd: 0.0106, control: 0.4890}
