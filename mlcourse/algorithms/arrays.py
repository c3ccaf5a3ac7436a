"""Names for what the algorithms pass around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[np.float64]
type Labels = NDArray[Any]  # class labels or row numbers: integers, text, ...
type Seed = int | np.random.Generator | None  # equal seeds give equal random numbers
