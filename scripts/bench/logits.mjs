/** Of the largest logit. Past this, an output is wrong and not merely imprecise. */
export const MOST_CKKS_ERROR = 0.05

/**
 * The worst, as a share of the largest logit.
 * @param {readonly number[]} logits
 * @param {readonly number[]} output
 */
export function logitError(logits, output) {
  const errors = logits.map((logit, k) => Math.abs(logit - output[k]))
  return Math.max(...errors) / Math.max(...logits.map(Math.abs))
}
