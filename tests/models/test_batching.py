import pytest
from hypothesis import given
from hypothesis import strategies as st

from negation_parsing.text.batching import group_by_length


@pytest.mark.parametrize(
    "limits, groups",
    [
        ({}, [[1, 3, 0, 4, 2]]),
        ({"max_size": 2}, [[1, 3], [0, 4], [2]]),
        ({"max_cells": 8}, [[1, 3], [0, 4], [2]]),
        ({"max_padding": 0, "longest_first": True}, [[2], [4], [0], [1, 3]]),
        ({"max_padding": 5, "longest_first": True}, [[2, 4], [0, 1, 3]]),
    ],
)
def test_groups(limits, groups):
    assert list(group_by_length([3, 2, 9, 2, 4], **limits)) == groups


@given(st.lists(st.integers(0, 20)), st.integers(1, 40), st.integers(0, 10), st.booleans())
def test_each_member_is_in_one_group_within_the_limits(lengths, cells, padding, longest_first):
    groups = list(
        group_by_length(lengths, max_cells=cells, max_padding=padding, longest_first=longest_first)
    )
    assert sorted(sum(groups, [])) == list(range(len(lengths)))
    for group in groups:
        members = [lengths[index] for index in group]
        padded = len(members) * max(members)
        assert (padded <= cells or len(members) == 1) and padded - sum(members) <= padding
