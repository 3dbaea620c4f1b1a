# @package _global_
# The paper's settings.
model: {dim: 16, dropout: 0}
train: {epochs: 50, weight_decay: 0}
