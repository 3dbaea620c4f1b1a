about:
  summary: A research institute's knowledge graph; 8,285 nodes, 45 edge types, 4 classes
  kind: multiplex

_target_: runner.datasets.aifb.load
source:
  repository: pbloem/gated-rgcn
  commit: 44d9324f9a6821fb12dcea98f669ed0aa6ab401b
  folder: data/aifb
  sha256:
    aifb_stripped.nt.gz: ba4191235456e09d8f12a2415f24273b8d7641ffee6001ca9340f02c04d77fea
    trainingSet.tsv: 5ed245d354691768fc3386f18c66331043317440ff8e2c0706353cb0d35cd73a
    testSet.tsv: e384415e23ff4e001e1259810867dda61dfa2547851e9c0b9f130f40f2cb97c1
  citation: >-
    Ristoski, de Vries and Paulheim, "A Collection of Benchmark Datasets for Systematic Evaluations
    of Machine Learning on the Semantic Web", ISWC 2016.
