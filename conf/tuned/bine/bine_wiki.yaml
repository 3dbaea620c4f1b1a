# @package _global_
# The paper's settings.
model: {alpha: 0.01, beta: 0.01}
train: {lr: 0.01}
