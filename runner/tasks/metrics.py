"""Scores. scikit-learn takes a second to import, so only the tasks that need it pay for it."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Final

import numpy as np
import scipy.sparse as sp

_SIDES: Final = "left", "right"


def mean_scores(each: Iterable[Mapping[str, float]]) -> dict[str, float]:
    """Each score's mean over those that have it."""
    each = list(each)
    names = dict.fromkeys(name for scores in each for name in scores)
    return {name: fmean(scores[name] for scores in each if name in scores) for name in names}


def classification_scores(truth: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    """For class indices, or rows of booleans. A node is accurate if all its labels are right.

    Macro-F1 averages over the classes that are true or predicted somewhere.
    """
    if truth.ndim == 2:
        right = (truth == predicted).all(1)
        hits, mentions = (truth & predicted).sum(0), truth.sum(0) + predicted.sum(0)
    else:
        right = truth == predicted
        mentions = np.bincount(np.concatenate([truth, predicted]))
        hits = np.bincount(truth[right], minlength=len(mentions))
    return {
        "accuracy": float(right.mean()),
        "macro_f1": float(np.mean(2 * hits[mentions > 0] / mentions[mentions > 0])),
        "micro_f1": float(2 * hits.sum() / mentions.sum()),
    }


def regression_scores(truth: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    """Over the values that are known. R2 is left out if they are all the same."""
    known = ~np.isnan(truth)
    errors, variance = predicted[known] - truth[known], truth[known].var()
    scores = {"rmse": float(np.mean(errors**2) ** 0.5), "mae": float(np.abs(errors).mean())}
    return scores | ({"r2": float(1 - np.mean(errors**2) / variance)} if variance else {})


def ranking_scores(
    linked: np.ndarray, unlinked: np.ndarray, hits: Sequence[int]
) -> dict[str, float]:
    """Each link is ranked among all the non-links. A tie is half a loss, but in AP a whole one."""
    linked, unlinked = np.sort(linked), np.sort(unlinked)
    at_least, above = (len(unlinked) - unlinked.searchsorted(linked, side) for side in _SIDES)
    links_at_least = len(linked) - linked.searchsorted(linked)
    ranks = 1 + (at_least + above) / 2
    scores = {
        "auc": 1 - (ranks - 1) / len(unlinked),
        "ap": links_at_least / (links_at_least + at_least),
        "mrr": 1 / ranks,
    }
    scores |= {f"hits_at_{k}": ranks <= k for k in hits}
    return {name: float(values.mean()) for name, values in scores.items()}


def gatne_scores(linked: np.ndarray, unlinked: np.ndarray) -> dict[str, float]:
    """PR-AUC by trapezoids, and F1 when told how many of the pairs are links."""
    from sklearn.metrics import auc, precision_recall_curve

    scores = np.concatenate([linked, unlinked])
    truth = np.arange(len(scores)) < len(linked)
    precision, recall, _ = precision_recall_curve(truth, scores)
    predicted = scores >= np.sort(scores)[-len(linked)]
    return {
        "auc": ranking_scores(linked, unlinked, [])["auc"],
        "pr_auc": float(auc(recall, precision)),
        "f1": classification_scores(truth[:, None], predicted[:, None])["micro_f1"],
    }


def top_k_scores(hits: np.ndarray, wanted: np.ndarray, k: int) -> dict[str, float]:
    """`hits` is [users, ranks up to k], and `wanted` counts each user's held-out items.

    A list that starts with all of them, or with k of them, has an NDCG and an AP of 1. F1 is that
    of the mean precision and the mean recall.
    """
    possible = wanted.clip(max=k)
    ranks = np.arange(1, max(hits.shape[1], possible.max()) + 1)
    gains, listed = 1 / np.log2(ranks + 1), slice(hits.shape[1])
    precision, recall = hits.sum(1).mean() / k, np.mean(hits.sum(1) / wanted)
    scores = {
        "f1": 2 * precision * recall / (precision + recall or 1),
        "ndcg": hits @ gains[listed] / gains.cumsum()[possible - 1],
        "map": (hits * hits.cumsum(1) / ranks[listed]).sum(1) / possible,
        "mrr": (hits / ranks[listed]).max(1),
        "recall": recall,
        "precision": precision,
    }
    return {f"{name}_at_{k}": float(np.mean(values)) for name, values in scores.items()}


def sign_scores(positive: np.ndarray, negative: np.ndarray) -> dict[str, float]:
    """From the logits of positive and of negative edges. `f1` is that of the positive ones."""
    truth = np.arange(len(positive) + len(negative)) < len(positive)
    predicted = np.concatenate([positive, negative]) > 0
    both = classification_scores(truth.astype(int), predicted.astype(int))
    return {
        "auc": ranking_scores(positive, negative, [])["auc"],
        "accuracy": both["accuracy"],
        "f1": classification_scores(truth[:, None], predicted[:, None])["micro_f1"],
        "macro_f1": both["macro_f1"],
    }


def hard_sign_scores(positive: np.ndarray, negative: np.ndarray) -> dict[str, float]:
    """Also the AUC of the predicted signs, which is the balanced accuracy."""
    hard = (np.mean(positive > 0) + np.mean(negative <= 0)) / 2
    return sign_scores(positive, negative) | {"hard_auc": float(hard)}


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
