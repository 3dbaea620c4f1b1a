# @package _global_
model:
  about:
    summary: Balanced and unbalanced states of a signed graph
    paper: Derr, Ma and Tang, ICDM 2018
    reads: signs
    direction: false

  _target_: runner.models.signed.sgcn.SGCN
  dim: 64
  layers: 2
  spectral_dim: 64
  balance: 1

train:
  epochs: 100
  weight_decay: 0.00001
