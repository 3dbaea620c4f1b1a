# @package _global_
# Chosen on validation.
model: {negative_weight: 0.1}
train: {epochs: 40, patience: null}
