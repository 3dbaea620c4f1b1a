about:
  summary: Perceptron on features alone, the structure-blind baseline
  reads: features

_target_: runner.models.baselines.mlp.MLP
dim: 64
layers: 2
dropout: 0.5
residual: false
norm: none
