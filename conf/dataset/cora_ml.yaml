about:
  summary: Citations; 2,995 papers, 7 classes
  kind: plain

_target_: runner.datasets.csr_archive.load
normalize: false
largest_component: false
source:
  repository: gasteigerjo/ppnp
  commit: 8514e4dc2c5f1e3047ad915f6a5701c24c9d94dd
  folder: ppnp/data
  sha256:
    cora_ml.npz: e3439bfd32c4a962d5c56a4f313793baee39181c208c90a3915b61183d3e1cda
  citation: >-
    McCallum et al., Information Retrieval, 2000; Bojchevski and Guennemann, "Deep Gaussian
    Embedding of Graphs", ICLR 2018.
