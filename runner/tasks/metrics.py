"""Scores. scikit-learn takes a second to import, so only the tasks that need it pay for it."""

import numpy as np
import scipy.sparse as sp


def classification_scores(truth: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    """Macro-F1 averages over the classes that are true or predicted somewhere."""
    classes = int(max(truth.max(), predicted.max())) + 1
    hits = np.bincount(truth[truth == predicted], minlength=classes)
    mentions = np.bincount(truth, minlength=classes) + np.bincount(predicted, minlength=classes)
    accuracy = float(hits.sum() / len(truth))
    macro_f1 = float(np.mean(2 * hits[mentions > 0] / mentions[mentions > 0]))
    # With one label per node, micro-F1 is the accuracy.
    return {"accuracy": accuracy, "macro_f1": macro_f1, "micro_f1": accuracy}


def agreement_scores(truth: np.ndarray, clusters: np.ndarray) -> dict[str, float]:
    from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

    return {
        "nmi": float(normalized_mutual_info_score(truth, clusters)),
        "ari": float(adjusted_rand_score(truth, clusters)),
    }


def modularity(links: sp.csr_array, clusters: np.ndarray) -> float:
    """Newman's modularity of a symmetric, unweighted graph without self-loops."""
    degrees = np.diff(links.indptr)
    inside = np.mean(np.repeat(clusters, degrees) == clusters[links.indices])
    return float(inside - np.sum((np.bincount(clusters, weights=degrees) / links.nnz) ** 2))
