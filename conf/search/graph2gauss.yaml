train.lr: tag(log, interval(0.0003, 0.01))
model.dim: choice(16, 32, 64, 128)
model.hidden: choice(128, 256, 512)
model.hops: choice(1, 2)
