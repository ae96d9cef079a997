import { approximationErrors, chernoffSearch, squaredErrors } from './approximation.js'
import { beforeAndAfter } from './before-and-after.js'
import { explore } from './explore.js'
import { scaledRuns } from './scaled-runs.js'
import { failureSweep, normSweep } from './sweeps.js'
import type { View } from './view.js'
import { zeroError } from './zero-error.js'

/** In the order of their buttons. The page opens with the first. */
export const VIEWS: readonly View[] = [
  explore,
  approximationErrors,
  squaredErrors,
  chernoffSearch,
  beforeAndAfter,
  failureSweep,
  normSweep,
  scaledRuns,
  zeroError,
]
