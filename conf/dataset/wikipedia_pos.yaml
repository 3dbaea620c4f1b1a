about:
  summary: Word co-occurrence; 4,777 words, 40 part-of-speech tags
  kind: multi-label, weighted

_target_: runner.datasets.network_mat.load
source:
  repository: allenhaozhu/REFINE
  commit: aed3fbd55581afdd81979681a6b9bc92ba827166
  folder: data
  sha256:
    POS.mat: b40977b48dec1d5016af0f6d5d2bce6f1c1037ccab948c2bbe324cea16754835
  citation: >-
    Grover and Leskovec, "node2vec: Scalable Feature Learning for Networks", KDD 2016.
