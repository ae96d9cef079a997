// `npm run bench -- random` runs 1,000 of these.
import { expect, test } from 'vitest'
import { type Outcome, runRandomProgram } from '../../support/random-programs.js'

test('random programs are right or refused, and their noise is within the prediction', async () => {
  const outcomes: Outcome[] = []
  for (let seed = 0; seed < 80; seed++) {
    const outcome = await runRandomProgram(seed)
    expect(outcome.error, `seed ${seed}`).toBeLessThanOrEqual(1)
    expect(outcome.noise, `seed ${seed}`).toBeLessThan(1)
    outcomes.push(outcome)
  }
  const shallow = outcomes.filter(({ depth }) => depth <= 4)
  expect(shallow.filter(({ refusal }) => !refusal).length / shallow.length).toBeGreaterThanOrEqual(
    0.95,
  )
  for (const scheme of ['bfv', 'ckks']) {
    expect(outcomes.some((each) => each.scheme === scheme && each.depth === 4)).toBe(true)
  }
}, 600_000)
