// The exact distribution of an error, for errors that are narrow enough to list.
import type { ErrorModel } from './error-model.js'
import { sum } from './numerics.js'
import { constant, convolve, convolveSymmetric, multiply, type Pmf, trim } from './pmf.js'
import { reachOf, toPmf } from './runs.js'

// The work grows with the square of the width; these keep it to a few billion multiplications.
const MOST_DEVIATION = 1000
const MOST_PRODUCT = 25000

export function canConvolve({ noise, terms }: ErrorModel, deviation: number): boolean {
  const products = terms.map(({ addends }) => reachOf(noise) * sum(addends.map(reachOf)))
  return deviation <= MOST_DEVIATION && Math.max(...products) <= MOST_PRODUCT
}

/**
 * Each step drops fewer than 2^17 values that are less likely than `floor`, and at most 2^22
 * copies of a step reach the result, so less than 2^40 times `floor` is lost in all.
 */
export function convolveError({ noise, terms }: ErrorModel, floor: number): Pmf {
  const add = (a: Pmf, b: Pmf) => trim(convolveSymmetric(a, b), floor)
  const products = terms.map(({ count, addends }) => {
    const factor = addends.map(toPmf).reduce(convolve)
    return { count, pmf: trim(multiply(toPmf(noise), factor), floor) }
  })
  // Double and add, with the doublings shared between the terms.
  let total = constant(0)
  const most = Math.max(...terms.map((term) => term.count))
  for (let bit = 31 - Math.clz32(most); bit >= 0; bit--) {
    total = add(total, total)
    for (const { count, pmf } of products) if ((count >> bit) & 1) total = add(total, pmf)
  }
  return total
}
