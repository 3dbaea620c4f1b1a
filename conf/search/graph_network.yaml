train.lr: tag(log, interval(0.0003, 0.01))
model.dim: choice(16, 32, 64)
model.layers: range(2, 6)
