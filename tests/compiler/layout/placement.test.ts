import fc from 'fast-check'
import { expect, test } from 'vitest'
import { assignLanes, placeRows } from '../../../ts/compiler/layout/placement.js'

test('every row gets a home of its own, clear of the folded bits', () => {
  const bits = fc.array(fc.integer({ min: 0, max: 8 }), { minLength: 3, maxLength: 3 })
  const anchors = fc.array(fc.nat(500), { minLength: 1, maxLength: 200, size: 'max' })
  const property = fc.property(
    bits,
    anchors,
    fc.nat(),
    fc.boolean(),
    (sizes, at, mask, isOutput) => {
      const [stride, sourcePeriod, slots] = sizes.toSorted().map((bit) => 2 ** bit)
      const foldMask = mask & (sourcePeriod - stride)
      const lanes = assignLanes(Int32Array.from(at), stride)
      const { layout } = placeRows({ lanes, foldMask, sourcePeriod, slots, isOutput })
      const positions = [...layout.position]
      expect(new Set(positions).size).toBe(at.length)
      expect(Math.max(...positions)).toBeLessThan(layout.ciphertexts * layout.period)
      expect(positions.filter((position) => (position % layout.period) & foldMask)).toEqual([])
      expect(positions.map((position) => position % stride)).toEqual(at.map((own) => own % stride))
    },
  )
  fc.assert(property, { seed: 2019, numRuns: 500 })
})

test('counts the ciphertexts when rows times slots pass 2^31', () => {
  const slots = 2 ** 15
  const lanes = assignLanes(new Int32Array(2 ** 16), 1)
  const request = { lanes, foldMask: slots - 1, sourcePeriod: slots, slots, isOutput: false }
  expect(placeRows(request)).toMatchObject({ block: slots, layout: { ciphertexts: 2 ** 16 } })
})
