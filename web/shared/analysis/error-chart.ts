// Histograms and curves of the decryption error. Both show the probability of a single value, so
// they can be compared whatever the width of the bins.
import type { Simulation } from 'cipherloom/analysis'
import { formatNumber } from '../format.js'
import type { Chart, Point, Series } from '../plot/chart.js'
import { reachOf } from './curves.js'
import type { Analysis } from './worker.js'

export function methodName(analysis: Pick<Analysis, 'method'> | undefined): string {
  return analysis?.method === 'saddlepoint' ? 'Saddlepoint approximation' : 'Exact convolution'
}

export function histogramPoints(simulation: Simulation | undefined): Point[] {
  if (!simulation) return []
  const { least, width, counts } = simulation.histogram
  return Array.from(counts, (count, at) => ({
    x: least + at * width + (width - 1) / 2,
    y: count / simulation.trials / width,
    width,
    count,
  }))
}

export function normalDensity(x: number, mean: number, deviation: number): number {
  return Math.exp(-(((x - mean) / deviation) ** 2) / 2) / (deviation * Math.sqrt(2 * Math.PI))
}

/** `widest` is the widest error among the series. Its threshold is unknown until it is analysed. */
export function errorChart(
  series: readonly Series[],
  widest: { deviation: number; threshold?: number } | undefined,
  isLog: boolean,
): Chart | undefined {
  if (!widest) return undefined
  const { deviation, threshold } = widest
  // The deviation of a first few trials can be 0.
  const reach = Math.max(1, reachOf(deviation, threshold))
  const rules = []
  if (threshold !== undefined) {
    const name = `Threshold ±${formatNumber(threshold)}${threshold > reach ? ', off the plot' : ''}`
    rules.push({ name, axis: 'x', values: [-threshold, threshold] } as const)
  }
  return {
    x: { label: 'Decryption error', domain: [-reach, reach] },
    y: { label: 'Probability of each value', isLog, domain: heightsOf(series, isLog) },
    series,
    rules,
  }
}

/** Once there are exact curves they set the range, so that it stays still as the bars fill. */
function heightsOf(series: readonly Series[], isLog: boolean): [number, number] | undefined {
  const curves = series.filter(({ shape, points }) => shape === 'line' && points.length > 0)
  if (curves.length === 0) return undefined
  const heights = curves.flatMap(({ points }) => points.map(({ y }) => y)).filter((y) => y > 0)
  const peak = Math.max(...heights)
  return isLog ? [Math.min(...heights), 2 * peak] : [0, 1.15 * peak]
}
