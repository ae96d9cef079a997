import { expect, it } from 'vitest'
import { type InputDraft, readInput, readJob, readValues } from '../../web/playground/job.js'
import { noiseAxis } from '../../web/playground/noise-axis.js'
import { randomValues } from '../../web/playground/random-values.js'

const X: InputDraft = { name: 'x', type: 'real', min: '-1', max: '1', length: '2', values: '0, 1' }
const draftOf = (...inputs: InputDraft[]) => ({
  formula: 'x',
  inputs,
  tolerance: '',
  hideModel: false,
})

it.each<[Partial<InputDraft>, RegExp]>([
  [{ name: 'class' }, /can't be a name/],
  [{ name: 'a b' }, /can't be a name/],
  [{ min: '' }, /least value of "x" must be a number.*not empty/],
  [{ min: '2' }, /must start with its least/],
  [{ type: 'integer', max: '1.5' }, /is an integer/],
  [{ length: '0' }, /from 1 to 1024/],
  [{ values: '1' }, /needs 2 values with commas between, and has 1/],
  [{ values: '1, one' }, /not "one"/],
])('names the fault in %j', (change, message) => {
  expect(() => readValues(draftOf({ ...X, ...change }))).toThrow(message)
})

it('needs inputs with different names', () => {
  expect(() => readJob(draftOf())).toThrow(/Add an input/)
  expect(() => readJob(draftOf(X, X))).toThrow(/Two inputs/)
})

it.each<Partial<InputDraft>>([
  { min: '1000.00001', max: '1000.00002' },
  { min: '-0.99996', max: '1e-9' },
  { type: 'integer', min: '-1', max: '0' },
  { type: 'integer', min: '2 ** 100', max: '2 ** 101' },
])('draws random values from both halves of %j, and none outside', (change) => {
  const draft = { ...X, ...change, length: '1024' }
  const input = readInput(draft)
  const values = [readValues(draftOf({ ...draft, values: randomValues(input) })).x].flat()
  expect(values.filter((value) => value < input.min || value > input.max)).toEqual([])
  const middle = (Number(input.min) + Number(input.max)) / 2
  expect(new Set(values.map((value) => value < middle)).size).toBe(2)
})

it('keeps a place for a measured 0 below all other noise, and for the limit', () => {
  const step = { name: 'encryption', modulusBits: 100, predicted: 1e-93, measured: 0 }
  const { domain, ticks } = noiseAxis({ steps: [step], limit: 0.25 }, 6)
  expect(domain).toEqual([1e-95, 1])
  expect(ticks).toEqual([1e-80, 1e-60, 1e-40, 1e-20, 1])
})
