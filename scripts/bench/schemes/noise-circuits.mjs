// The circuits on which BFV's noise prediction is judged, by the benchmark and by the tests.
import * as bfv from 'cipherloom/bfv'

export const PLAIN_MODULUS = 65537
/** They sum 64 neighbouring slots. */
const ROTATIONS = [1, 2, 4, 8, 16, 32]

/**
 * The bits by which a prediction may fall short of the measured budget.
 * @param {number} depth
 */
export const allowedWaste = (depth) => 4 + 2 * depth

/**
 * @typedef {object} Tools
 * @property {bfv.Evaluator} evaluator
 * @property {(key?: 'secretKey' | 'publicKey') => bfv.Ciphertext} encrypt new, full-range values
 * @property {number} treeDepth
 * @typedef {(tools: Tools) => Iterable<bfv.Ciphertext>} Circuit gives each result to measure
 * @typedef {{ depth: number, predicted: number, measured: number }} Sample budgets, in bits
 */

/** Chains have no end of their own: they run until the evaluator refuses a product. */
const CIRCUITS = /** @satisfies {Record<string, Circuit>} */ ({
  'secret-key encryption': ({ encrypt }) => [encrypt('secretKey')],
  'public-key encryption': ({ encrypt }) => [encrypt()],
  *squarings({ evaluator, encrypt }) {
    for (let y = encrypt(); ; yield y) y = evaluator.multiply(y, y)
  },
  *'running product, one operand'({ evaluator, encrypt }) {
    const x = encrypt()
    for (let y = x; ; yield y) y = evaluator.multiply(y, x)
  },
  *'running product, new operands'({ evaluator, encrypt }) {
    for (let y = encrypt(); ; yield y) y = evaluator.multiply(y, encrypt())
  },
  *'product tree'({ evaluator, encrypt, treeDepth }) {
    /** @type {(depth: number) => bfv.Ciphertext} */
    const tree = (depth) =>
      depth === 0 ? encrypt() : evaluator.multiply(tree(depth - 1), tree(depth - 1))
    for (let y = encrypt(); y.depth < treeDepth; yield y) {
      evaluator.multiply(y, y) // Throws if the budget is spent, before half a tree is built in vain.
      y = evaluator.multiply(y, tree(y.depth))
    }
  },
  'product, then a sum of 64 slots': ({ evaluator, encrypt }) => [
    ROTATIONS.reduce(
      (sum, steps) => evaluator.add(sum, evaluator.rotate(sum, steps)),
      evaluator.multiply(encrypt(), encrypt()),
    ),
  ],
})

/**
 * Runs every circuit under new keys, in the default context of the degree.
 * @param {number} degree
 * @param {number} keyCount
 * @param {number} [treeDepth] a limit for the product tree, whose time doubles with each level
 * @returns {Promise<Map<string, Sample[][]>>} by circuit, for each of its results, every key's sample
 */
export async function sampleCircuits(degree, keyCount, treeDepth = Number.POSITIVE_INFINITY) {
  const context = await bfv.createContext({ degree, plainModulus: PLAIN_MODULUS })
  /** @type {Map<string, Sample[][]>} */
  const samples = new Map()
  for (let round = 0; round < keyCount; round++) {
    const keys = await context.generateKeys({ rotations: ROTATIONS })
    /** @type {Tools} */
    const tools = {
      evaluator: context.evaluator(keys.evaluationKeys),
      encrypt: (key = 'publicKey') =>
        keys[key].encrypt(crypto.getRandomValues(new Int16Array(degree))),
      treeDepth,
    }
    for (const [name, circuit] of Object.entries(CIRCUITS)) {
      const results = samples.get(name) ?? []
      samples.set(name, results)
      untilSpent(circuit(tools)).forEach((y, i) => {
        const measured = keys.secretKey.measureNoiseBudget(y)
        results[i] ??= []
        results[i].push({ depth: y.depth, predicted: y.noiseBudget, measured })
      })
    }
  }
  return samples
}

/** @param {Sample} sample */
export const wasteOf = ({ predicted, measured }) => measured - predicted

/** @param {Iterable<bfv.Ciphertext>} results */
function untilSpent(results) {
  const reached = []
  try {
    for (const result of results) reached.push(result)
  } catch (error) {
    if (/** @type {{ code?: string }} */ (error).code !== 'NOISE_BUDGET_EXCEEDED') throw error
  }
  return reached
}
