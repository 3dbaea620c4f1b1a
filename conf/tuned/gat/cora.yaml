# @package _global_
# The GAT paper trains until patience runs out.
train:
  epochs: 1000
