"""Simple learners that read frozen embeddings."""

from collections.abc import Callable

import numpy as np
import torch

from runner.runtime import thread_pools
from runner.tasks.metrics import agreement_scores, classification_scores, mean_scores

_RESTARTS = 10
_REPEATS = 10
_NEIGHBOURS = 5


def k_means(embeddings: np.ndarray, clusters: int, seed: int) -> Callable[[np.ndarray], np.ndarray]:
    """Gives the nearest cluster of each row."""
    from sklearn.cluster import KMeans

    # With more than two threads, scikit-learn adds up its centres in the order that they finish.
    with thread_pools().limit(limits=min(2, torch.get_num_threads()), user_api="openmp"):
        return KMeans(clusters, n_init=_RESTARTS, random_state=seed).fit(embeddings).predict


def han_protocol_scores(
    embeddings: np.ndarray, truth: np.ndarray, classes: int, fraction: float, seed: int
) -> dict[str, float]:
    """The HAN paper's scores for a set of held-out nodes, each the mean of ten repeats.

    A 5-nearest-neighbour classifier is given the labels of a random `fraction` of these nodes and
    scored on the rest. NMI and ARI are those of k-means on them all.
    """
    from sklearn.neighbors import KNeighborsClassifier

    rng = np.random.default_rng(seed)
    known_count = max(1, int(fraction * len(truth)))
    repeats = []
    for _ in range(_REPEATS):
        known, scored = np.split(rng.permutation(len(truth)), [known_count])
        knn = KNeighborsClassifier(min(_NEIGHBOURS, known_count)).fit(
            embeddings[known], truth[known]
        )
        nearest = k_means(embeddings, min(classes, len(truth)), int(rng.integers(2**31)))
        repeats.append(
            classification_scores(truth[scored], knn.predict(embeddings[scored]))
            | agreement_scores(truth, nearest(embeddings))
        )
    return mean_scores(repeats)
