# @package _global_
model:
  about:
    summary: Four signed relations, with sign, direction and triangle losses
    paper: Huang et al., AAAI 2021
    reads: signs

  _target_: runner.models.signed.sdgnn.SDGNN
  dim: 20
  layers: 2
  aggregator: attention
  direction_weight: 5
  triangle_weight: 1

train:
  epochs: 100
  lr: 0.003
  weight_decay: 0.0001
