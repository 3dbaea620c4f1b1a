# @package _global_
# The settings of DGL's example.
model:
  dim: 16
