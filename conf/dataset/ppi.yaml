about:
  summary: Human protein interactions; 3,890 proteins, 50 labels
  kind: multi-label

_target_: runner.datasets.network_mat.load
source:
  repository: allenhaozhu/REFINE
  commit: aed3fbd55581afdd81979681a6b9bc92ba827166
  folder: data
  sha256:
    PPI.mat: 8a32b88b0576276f02d7aaa3fd282e8617a3e6db8d39abb6212a283363bf1183
  citation: >-
    Grover and Leskovec, "node2vec: Scalable Feature Learning for Networks", KDD 2016.
