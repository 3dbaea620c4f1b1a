"""DeepWalk. Perozzi, Al-Rfou and Skiena, "DeepWalk: Online Learning of Social Representations",
KDD 2014.

Skip-gram over random walks: each node's vector predicts the nodes within `window` steps of it,
through a hierarchical softmax on a Huffman tree, or by sampling with `objective=negative`.

Differences from the paper:
- Steps follow edge weights, where there are any.
- The tree keeps nodes of like frequency in the order that walks first meet them.
- As in the authors' code, which calls gensim, the window shrinks at random and the most visited
  nodes are subsampled.
"""

from typing import Unpack

from runner.models.embedding.node2vec import Node2Vec
from runner.models.embedding.walk_model import WalkOptions
from runner.models.views import LinkView


class DeepWalk(Node2Vec):
    def __init__(self, view: LinkView, **options: Unpack[WalkOptions]) -> None:
        super().__init__(view, p=1, q=1, **options)
