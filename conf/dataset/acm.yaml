about:
  summary: Papers that share an author or a subject; 3,025 papers, 3 classes
  kind: typed

_target_: runner.datasets.han_mat.load
node_type: paper
relations: {same-author: PAP, same-subject: PLP}
metapaths:
  PAP: [same-author]
  PSP: [same-subject]
source:
  repository: googlebaba/WWW2020-O2MAC
  commit: f663628eddd253c23c5c60f5a098c1ad38e92e6d
  folder: data
  sha256:
    ACM3025.mat: b10e486a49892307a56a3d9ad48128a948d2bf2da19db9e6e7f79c6622529fdc
  citation: >-
    Wang et al., "Heterogeneous Graph Attention Network", WWW 2019.
