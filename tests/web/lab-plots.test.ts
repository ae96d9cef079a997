import { analyzeError, boundError, simulateError } from 'cipherloom/analysis'
import { expect, it } from 'vitest'
import { binRuns, summarize } from '../../web/lab/views/scaled-runs.js'
import { chernoffCurves, errorCurve, squaredMasses } from '../../web/shared/analysis/curves.js'
import { errorChart, histogramPoints } from '../../web/shared/analysis/error-chart.js'
import { formatRate, formatTick } from '../../web/shared/format.js'
import { type Point, toCsv } from '../../web/shared/plot/chart.js'

const DRUM = { method: 'drum', droppedBits: 3 } as const
const analysis = analyzeError('LP', DRUM)

it('draws the histogram at the height of the curve', async () => {
  const curve = errorCurve(analysis.distribution, analysis)
  const simulation = await simulateError('LP', DRUM, { trials: 400_000, mode: 'fast', seed: 1 })
  const bars = histogramPoints(simulation).filter(({ count = 0 }) => count > 4000)
  const nearest = (x: number) =>
    curve.reduce((a, b) => (Math.abs(a.x - x) < Math.abs(b.x - x) ? a : b))
  expect(bars.length).toBeGreaterThan(10)
  for (const { x, y } of bars) expect(Math.abs(y / nearest(x).y - 1)).toBeLessThan(0.08)
})

it('folds the errors of DRUM into their squares', () => {
  const squares = squaredMasses(analysis.encoding.distribution)
  const meanOf = (term: (point: Point) => number) =>
    squares.reduce((sum, point) => sum + point.y * term(point), 0)
  expect(squares.map(({ x }) => x)).toEqual([0, 1, 4, 9, 16, 25, 36, 49, 64])
  expect(meanOf(() => 1)).toBeCloseTo(1, 12)
  expect(meanOf(({ x }) => x)).toBeCloseTo(12.3125, 10)
})

it("finds that the library's bound just touches 2^-40", () => {
  const { approximationNorm } = boundError('LP', DRUM)
  const curves = chernoffCurves(analysis.encoding.distribution, 256, approximationNorm)
  const [looser, least, tighter] = curves.map(({ points }) => Math.min(...points.map(({ y }) => y)))
  expect(least).toBeCloseTo(-40, 1)
  expect([looser > -35, tighter < -45]).toEqual([true, true])
})

it('includes a near threshold, and says when one is off the plot', () => {
  const near = errorChart([], { deviation: 10, threshold: 120 }, false)
  expect(near?.x.domain?.[1]).toBeGreaterThan(120)
  const far = errorChart([], { deviation: 10, threshold: 1e6 }, false)
  expect(far?.x.domain).toEqual([-50, 50])
  expect(far?.rules[0].name).toBe('Threshold ±1,000,000, off the plot')
})

it('bins and summarizes negative logarithms', () => {
  expect(binRuns([-60.1, -61.9, -60.4], 0.5).map(({ x, y }) => [x, y])).toEqual([
    [-61.75, 1],
    [-60.25, 2],
  ])
  expect(summarize([-62, -60, -58])).toEqual({ mean: -60, deviation: 2, upper: -56.08 })
})

it('quotes CSV cells that need it', () => {
  const csv = toCsv({
    x: { label: 'x' },
    y: { label: 'y' },
    series: [{ name: 'a "b"', shape: 'line', colour: 'text', points: [{ x: -1, y: 1e-30 }] }],
    rules: [{ name: '±1,000', axis: 'y', values: [5] }],
  })
  expect(csv).toBe('series,x,y,bar width,count\r\n"a ""b""",-1,1e-30,,\r\n"±1,000",,5,,\r\n')
})

it('formats rates and ticks of any size', () => {
  expect([0.001112, 2 ** -40.74, 0].map(formatRate)).toEqual(['0.111%', '2^-40.7', 'below 2^-160'])
  expect([-1500, 1e-12, -2.5e8].map(formatTick)).toEqual(['−1500', '10⁻¹²', '−2.5×10⁸'])
})
