# @package _global_
model:
  about:
    summary: Denoising autoencoder of random-surfing PPMI
    paper: Cao, Lu and Xu, AAAI 2016
    reads: links
    weights: true

  _target_: runner.models.embedding.dngr.DNGR
  dim: 128
  hidden: [256]
  steps: 10
  restart: 0.02
  dropout: 0.2

train:
  epochs: 50
  lr: 0.001
  weight_decay: 0
