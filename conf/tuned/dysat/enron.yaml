# @package _global_
# The paper's weight decay.
train: {weight_decay: 0.0005}
