import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Timeline } from '../../web/hardware/waves/timeline.js'

const place = fc.double({ min: -1e4, max: 1e4, noNaN: true })
const move = fc.oneof(
  fc.nat(5000).map((length) => (time: Timeline) => time.resize(length)),
  fc.tuple(place, place).map((view) => (time: Timeline) => time.view(...view)),
  place.map((cycle) => (time: Timeline) => time.point(cycle)),
  fc.constantFrom(0.5, 2).map((factor) => (time: Timeline) => time.zoom(factor)),
)

test('the cursor stays in view, and the view inside the recording', () => {
  fc.assert(
    fc.property(fc.array(move), (moves) => {
      const time = new Timeline()
      for (const apply of moves) {
        apply(time)
        const { first, cursor, span, length } = time
        const ascending = [0, first, cursor, first + span - 1, length - 1]
        expect(ascending.every(Number.isInteger)).toBe(true)
        expect(ascending).toEqual([...ascending].sort((one, other) => one - other))
      }
    }),
  )
})

test('pointing reaches any cycle, and zooming leaves the cursor on it', () => {
  fc.assert(
    fc.property(fc.nat(999), fc.nat(1000), fc.constantFrom(0.5, 2), (cycle, span, factor) => {
      const time = new Timeline()
      time.resize(1000)
      time.view(0, span)
      time.point(cycle)
      time.zoom(factor)
      expect(time.cursor).toBe(cycle)
    }),
  )
})
