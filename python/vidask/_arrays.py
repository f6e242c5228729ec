"""The types of arrays. NumPy takes longer to import than many calls take, so that waits for the first array."""

from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Pixels: TypeAlias = NDArray[np.uint8]
    Vectors: TypeAlias = NDArray[np.float32]
    Times: TypeAlias = NDArray[np.float64]
else:
    Pixels = Vectors = Times = Any
