# @package _global_
# The paper's depth, and its code's way to pick the epoch.
train: {epochs: 60, monitor: macro_f1}
