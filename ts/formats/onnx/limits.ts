// docs/models.md states these limits.

export const MAX_FILE_BYTES = 128 * 2 ** 20

export const MAX_TENSOR_VALUES = 2 ** 24

export const MAX_RANK = 8

/** Nodes, initializers, or the items of any other list in the file that isn't tensor data. */
export const MAX_LIST_LENGTH = 10_000

/** Values and matrix entries read or made by all nodes together, which bounds the loading time. */
export const MAX_TOTAL_VALUES = 2 ** 28

/** Branches and leaves of all trees. One that several branches lead to counts once for each way. */
export const MAX_TREE_NODES = 200_000
export const MAX_LEAF_WEIGHTS = 2_000_000
export const MAX_TREE_DEPTH = 256

export const MAX_EXPONENT = 1024

/** For the interactive protocol: weights, values and table entries, and products, of all layers. */
export const MAX_LAYER_VALUES = 2 ** 25
export const MAX_LAYER_PRODUCTS = 2 ** 33
/** Its products come from squares of fixed-point numbers, and each loses precision. */
export const MAX_LAYER_EXPONENT = 16

export const OLDEST_OPSET = 8
export const NEWEST_OPSET = 21
