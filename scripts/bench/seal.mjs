// The unit R, in which times carry over from one machine to another.

import { bfv } from './race/entries/node-seal.mjs'
import { time } from './timing.mjs'

export const PLAIN_MODULUS = 786433

const { operations } = await bfv({ degree: 8192, plainModulus: PLAIN_MODULUS, values: [1, 2, 3] })

/** One sample of R, in milliseconds: node-seal's multiply and relinearize, with SEAL's defaults. */
export const timeUnit = () => time(operations.multiply)

/** @param {number} count */
export const sampleUnit = (count) => Array.from({ length: count }, timeUnit)
