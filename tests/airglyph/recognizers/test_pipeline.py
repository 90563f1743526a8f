from itertools import count, islice
from threading import get_ident

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from airglyph.recognizers import ridge  # noqa: F401  (loads BLAS)
from airglyph.recognizers.pipeline import pipelined


def blas_threads(_=None):
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


@pytest.mark.parametrize("size", [0, 1, 2, 50])
def test_results_come_in_order(size):
    assert list(pipelined(str, range(size))) == list(map(str, range(size)))


def test_only_several_items_go_to_other_threads():
    assert list(pipelined(lambda _: get_ident(), [0])) == [get_ident()]
    assert get_ident() not in pipelined(lambda _: get_ident(), [0, 1])


def test_an_endless_input_is_read_only_a_little_ahead():
    numbers = count()
    assert list(islice(pipelined(abs, numbers), 3)) == [0, 1, 2]
    assert next(numbers) < 10


def test_blas_gets_its_threads_back_after_nested_work_and_after_an_error():
    with threadpool_limits(2, user_api="blas"):
        before = blas_threads()
        nested = list(pipelined(lambda _: list(pipelined(blas_threads, range(2))), range(2)))
        assert all(threads <= {1} for inner in nested for threads in inner)
        with pytest.raises(ZeroDivisionError):
            list(pipelined(lambda number: 1 / number, [1, 0, 2]))
        assert blas_threads() == before
