import { parameterSetNames, resolveScheme } from 'cipherloom/analysis'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { readAddress, writeAddress } from '../../web/lab/address.js'
import { FIELDS, SETTING_NAMES } from '../../web/lab/fields.js'
import { change, DEFAULTS, schemeOf } from '../../web/lab/settings.js'
import { VIEWS } from '../../web/lab/views/index.js'

it.each(parameterSetNames)('starts %s from its published parameters', (name) => {
  const moved = change(change(DEFAULTS, 'sigma', 7), 'n', 64)
  expect(schemeOf(change(moved, 'scheme', name))).toEqual(resolveScheme(name))
})

it('shows the deviation of a published table, and leaves the table when sigma moves', () => {
  const frodo = change(DEFAULTS, 'scheme', 'Frodo-Rec')
  expect(frodo.sigma).toBeCloseTo(Math.sqrt(1.8325), 2)
  const moved = change(frodo, 'sigma', 2)
  expect(schemeOf(moved).noise).toEqual({ kind: 'discrete-gaussian', sigma: 2 })
  expect(change(moved, 'noise', 'published')).toEqual(frodo)
})

it('keeps the approximation possible', () => {
  const coarse = change(DEFAULTS, 'droppedBits', 9)
  expect(coarse.method).toBe('drum')
  expect(change(coarse, 'q', 256).droppedBits).toBe(6)
  expect(change(coarse, 'method', 'exact').droppedBits).toBe(0)
})

it('reads back the address of any settings that the controls can reach', () => {
  const move = fc.tuple(fc.constantFrom(...SETTING_NAMES), fc.nat())
  fc.assert(
    fc.property(fc.constantFrom(...VIEWS), fc.array(move, { maxLength: 20 }), (view, moves) => {
      const settings = moves.reduce((before, [name, pick]) => {
        const field = FIELDS[name]
        if ('bitCount' in field) {
          return change(before, name, pick.toString(2).padStart(32, '0').slice(-field.bitCount))
        }
        const values = 'choices' in field ? Object.keys(field.choices) : field.stops(before)
        return change(before, name, values[pick % values.length])
      }, view.preset)
      const read = readAddress(writeAddress({ view, settings }), VIEWS)
      expect(read).toEqual({ view, settings, problems: [] })
    }),
    { numRuns: 500 },
  )
})

it.each([
  ['n=0', /^n must be a whole number from 1 to 32,768$/],
  ['n=1.5', /^n must/],
  ['droppedBits=', /^droppedBits must/],
  ['q=1e400', /^q must/],
  ['sigma=NaN', /^sigma must be a number from 0.5 to 20$/],
  ['scheme=constructor', /^scheme must be one of LP, GSW/],
  ['view=__proto__', /^view must be one of explore/],
  ['bits=0101', /^bits must be 16 digits, each 0 or 1$/],
  ['bits=0101010101010102', /^bits must/],
  ['toString=1', /^the only settings are/],
])('leaves %s out, and says why', (fragment, reason) => {
  const { view, settings, problems } = readAddress(`#${fragment}&axis=log`, VIEWS)
  expect([view.id, settings]).toEqual(['explore', { ...DEFAULTS, axis: 'log' }])
  expect(problems).toEqual([expect.stringMatching(reason)])
})

it('reports values that contradict each other', () => {
  const { settings, problems } = readAddress('#q=256&droppedBits=7', VIEWS)
  expect(settings.droppedBits).toBe(6)
  expect(problems).toEqual(['droppedBits does not fit the other settings'])
})
