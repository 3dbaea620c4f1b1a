# @package _global_
model:
  about:
    summary: Attention within each metapath, then across metapaths
    paper: Wang et al., WWW 2019
    reads: metapaths

  _target_: runner.models.heterogeneous.han.HAN
  dim: 64
  layers: 1
  dropout: 0.6
  heads: 8
  semantic: global
  semantic_dim: 128

train:
  lr: 0.005
  weight_decay: 0.001
