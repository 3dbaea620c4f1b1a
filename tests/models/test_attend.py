import numpy as np
import pytest
import scipy.sparse as sp
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from runner.models.graphs import to_graph
from runner.models.layers.attend import attend
from runner.runtime import use_threads
from tests.support import assert_same_function, random_links


def dense_attention(links, source, target):
    """alpha as [targets, sources, heads], from the definition."""
    linked = torch.tensor(links.toarray().T)[..., None]
    logits = functional.leaky_relu(source[None] + target[:, None], 0.2)
    return logits.masked_fill(~linked, -3e38).softmax(1) * linked


def mix(alpha, values):
    return torch.einsum("ijh,jhd->ihd", alpha, values)


def inputs(links, heads, width, scale=1.0):
    sources, targets = links.shape
    logits = [torch.randn(count, heads) * scale for count in (sources, targets)]
    return [x.requires_grad_() for x in (torch.randn(sources, heads, width), *logits)]


@given(
    st.integers(1, 30), st.integers(1, 30), st.integers(1, 10), st.integers(1, 20), st.floats(0, 1)
)
def test_any_shape_matches_the_dense_equations(sources, targets, heads, width, density):
    links = random_links(sources, targets, density)
    values, source, target = tensors = inputs(links, heads, width)
    ours = attend(to_graph(links, bipartite=True), *tensors)
    assert_same_function(ours, mix(dense_attention(links, source, target), values), tensors)


@pytest.mark.parametrize("scale", [30, 1e3, 1e8, 1e30])
def test_extreme_logits_give_the_right_finite_answer(scale):
    links = random_links(40)
    values, source, target = tensors = inputs(links, 8, 8, scale)
    ours = attend(to_graph(links), *tensors)
    assert_same_function(ours, mix(dense_attention(links, source, target), values), tensors)


def keep_factors(links, heads, rate, seed):
    """Dropout's factor for each [target, source, head], read off by attending over one-hot rows."""
    nodes = links.shape[0]
    torch.manual_seed(seed)
    flat = torch.zeros(nodes, heads)
    kept = attend(to_graph(links), torch.eye(nodes)[:, None].repeat(1, heads, 1), flat, flat, rate)
    return kept.transpose(1, 2) * torch.tensor(links.sum(axis=0)).float()[:, None, None]


def test_backward_uses_the_dropout_mask_of_forward():
    links = random_links(25)
    values, source, target = tensors = inputs(links, 3, 11)
    alpha = dense_attention(links, source, target) * keep_factors(links, 3, 0.6, seed=5)
    torch.manual_seed(5)
    assert_same_function(attend(to_graph(links), *tensors, 0.6), mix(alpha, values), tensors)


def test_dropout_is_unbiased_and_independent_across_heads_steps_and_directions():
    links = sp.csr_array(np.ones((120, 120), bool))
    first, second = (keep_factors(links, 9, 0.6, seed) for seed in (0, 1))
    assert first.round(decimals=3).unique().tolist() == [0, 2.5]
    assert first.mean() == pytest.approx(1, abs=0.015)
    others = second, first.roll(1, 0), first.roll(1, 1), first.roll(1, 2), first.transpose(0, 1)
    for other in others:
        assert abs(np.corrcoef(first.flatten(), other.flatten())[0, 1]) < 0.02


def test_the_thread_count_does_not_change_a_bit():
    links = random_links(200)
    tensors, results = inputs(links, 8, 8), []
    for threads in 1, None:
        use_threads(threads)
        torch.manual_seed(0)
        out = attend(to_graph(links), *tensors, 0.5)
        results.append([out, *torch.autograd.grad(out, tensors, torch.ones_like(out))])
    torch.testing.assert_close(*results, rtol=0, atol=0)


def test_too_few_rows_are_refused_before_the_kernel_reads_past_them():
    values, source, target = inputs(random_links(5), 2, 4)
    with pytest.raises(ValueError, match="shapes"):
        attend(to_graph(random_links(9)), values, source, target)
