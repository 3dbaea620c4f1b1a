# @package _global_
# The authors' settings.
train:
  epochs: 100
  lr: 0.2
  weight_decay: 0.000013
