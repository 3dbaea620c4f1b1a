about:
  summary: Products bought together; 7,650 products, 8 classes
  kind: plain

_target_: runner.datasets.csr_archive.load
binary: true
normalize: false
largest_component: false
source:
  repository: EdisonLeeeee/GraphData
  commit: d0e580f71c774f6802b1e0db1b7c8b6a1122e423
  folder: datasets
  sha256:
    amazon_photo.npz: f0552bc8bcdb103c25b07cf4619bd9458af435c0728dc8366e86ffb912018c25
  citation: >-
    Shchur, Mumme, Bojchevski and Guennemann, "Pitfalls of Graph Neural Network Evaluation", 2018;
    McAuley et al., SIGIR 2015.
split:
  repository: LUOyk1999/tunedGNN
  commit: 23f9604e8b13a9a6d3faa2f691cd844006979153
  folder: medium_graph/data
  sha256:
    amazon-photo_split.npz: 0609f6ab15ddabfe33a34f10d960d09499e634472f72104abb1f3be858127432
  citation: >-
    Luo, Shi and Wu, "Classic GNNs are Strong Baselines: Reassessing GNNs for Node Classification",
    NeurIPS 2024.
