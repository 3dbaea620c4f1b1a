# @package _global_
model:
  about:
    summary: Attention over 38 signed, directed motifs
    paper: Huang et al., ICANN 2019
    reads: signs

  _target_: runner.models.signed.sigat.SiGAT
  dim: 20

train:
  epochs: 100
  lr: 0.003
  weight_decay: 0.0001
