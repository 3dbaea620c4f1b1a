# @package _global_
model:
  about:
    summary: metapath2vec++, whose negatives have the type of the predicted node
    paper: Dong, Chawla and Swami, KDD 2017
    reads: metapath_links
    weights: true

  _target_: runner.models.heterogeneous.metapath2vec.Metapath2Vec
  dim: 128
  walks: 40
  walk_length: 100
  window: 7
  objective: negative
  negatives: 5
  typed_negatives: true
  subsample: 0.001

train:
  epochs: 1
  lr: 0.025
  weight_decay: 0
