# @package _global_
# Chosen on validation, with task.split=full.
model:
  dim: 128
train:
  epochs: 400
  weight_decay: 0
