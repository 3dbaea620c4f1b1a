# @package _global_
# The GCN paper's width.
model:
  dim: 16
