# @package _global_
# The paper's depth and optimiser, and its code's way to pick the epoch.
train: {epochs: 60, lr: 0.005, weight_decay: 0.001, monitor: macro_f1}
