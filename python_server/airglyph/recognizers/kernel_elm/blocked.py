"""Products of a few rows with a wide matrix that never changes."""

import numpy as np

from airglyph.recognizers.ridge import Matrix

_WIDTH = 64
_CACHE_LINE = 16  # in float32


class Blocked:
    """A matrix of shape (..., rows, columns), in blocks of columns that fit the processor's nearest cache.

    BLAS multiplies those as they lie. The whole it would repack at each call, which takes longer than the
    product does.
    """

    def __init__(self, matrix: Matrix) -> None:
        self._columns = matrix.shape[-1]
        self._blocks = _aligned_zeros((-(-self._columns // _WIDTH), *matrix.shape[:-1], _WIDTH))
        for start, block in zip(range(0, self._columns, _WIDTH), self._blocks, strict=True):
            block[..., : self._columns - start] = matrix[..., start : start + _WIDTH]
        self._blocks_first = (matrix.ndim - 1, *range(matrix.ndim - 1), matrix.ndim)

    def after(self, left: Matrix) -> Matrix:
        """`left @ matrix`, where `left` has as many axes as the matrix."""
        shape = left.shape[:-1]
        product = np.empty((*shape, len(self._blocks), _WIDTH), np.float32)
        np.matmul(left, self._blocks, out=product.transpose(self._blocks_first))
        return product.reshape(*shape, -1)[..., : self._columns]


def _aligned_zeros(shape: tuple[int, ...]) -> Matrix:
    size = int(np.prod(shape))
    spare = np.zeros(size + _CACHE_LINE, np.float32)
    start = -spare.ctypes.data // spare.itemsize % _CACHE_LINE
    return spare[start : start + size].reshape(shape)
