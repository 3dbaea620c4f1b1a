# @package _global_
# The paper's depth, and its code's way to pick the epoch.
model: {layers: 2}
train: {epochs: 60, monitor: macro_f1}
