# For a model without a file of its own here. Keys that the model lacks are left out.
train.lr: tag(log, interval(0.001, 0.05))
train.weight_decay: tag(log, interval(0.000001, 0.01))
model.dim: choice(16, 32, 64, 128, 256)
model.dropout: range(0, 0.81, 0.1)
model.layers: range(1, 4)
model.heads: choice(1, 2, 4, 8)
