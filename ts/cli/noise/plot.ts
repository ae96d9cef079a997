// The simulated histogram over the computed distribution, as an SVG file that stands alone.

import * as Plot from '@observablehq/plot'
import { parseHTML } from 'linkedom'
import { counted } from '../../formats/wording.js'
import { type Bin, exactBins, reachOfInterest } from './bins.js'
import type { NoiseReport, Study } from './study.js'
import { describeApproximation, describeScheme, formatRate, METHOD_NAMES } from './text.js'

const COLOURS = { simulated: '#8fb8de', exact: '#14213d', threshold: '#c1121f' }
const LAYOUT = {
  width: 900,
  height: 540,
  marginTop: 96,
  marginRight: 30,
  marginBottom: 50,
  marginLeft: 84,
}
const LABEL = { labelAnchor: 'center', labelArrow: 'none' } as const
const LEGEND_COLUMN = 250
/** Tails below it would squeeze the rest of a logarithmic plot, and aren't accurate. */
const LEAST_DENSITY = 2 ** -170

const widthOf = (bin: Bin) => bin.greatest - bin.least + 1

export function plotNoise({ report, analysis }: Study, log: boolean): string {
  const reach = reachOfInterest(analysis)
  const { threshold } = analysis
  const curve = exactBins(analysis.distribution, reach)
    .map((bin) => ({ x: (bin.least + bin.greatest) / 2, y: bin.probability / widthOf(bin) }))
    .filter(({ y }) => !log || y > LEAST_DENSITY)
  const bars = barsOf(report, reach)
  const heights = [...curve, ...bars].map(({ y }) => y)
  const floor = log ? Math.min(...heights) / 2 : 0
  const title = describeScheme(report.scheme)
  const showsThreshold = threshold <= reach

  const svg = Plot.plot({
    ...LAYOUT,
    document: parseHTML('<html></html>').document,
    ariaLabel: `Decryption error of ${title}`,
    style: { fontSize: '13px', color: '#222' },
    x: {
      domain: [-reach, reach],
      label: 'Decryption error',
      labelOffset: 40,
      ...LABEL,
      tickFormat: reach < 1e5 ? ',~f' : '~s',
    },
    y: {
      type: log ? 'log' : 'linear',
      domain: [floor, Math.max(...heights) * (log ? 2 : 1.05)],
      label: `Probability of each value${log ? ' (log scale)' : ''}`,
      labelOffset: 76,
      ...LABEL,
      tickFormat: log ? '.0e' : '~g',
      ticks: 8,
    },
    marks: [
      Plot.gridY({ ticks: 8 }),
      Plot.rectY(bars, {
        x1: 'left',
        x2: 'right',
        y1: floor,
        y2: 'y',
        fill: COLOURS.simulated,
        clip: true,
        shapeRendering: 'crispEdges',
      }),
      Plot.line(curve, { x: 'x', y: 'y', stroke: COLOURS.exact, clip: true }),
      Plot.ruleX(showsThreshold ? [-threshold, threshold] : [], {
        stroke: COLOURS.threshold,
        strokeWidth: 1.5,
        strokeDasharray: '6 4',
      }),
      Plot.frame({ stroke: '#888' }),
      caption(title, { dy: -84, fontSize: 14, fontWeight: 'bold' }),
      caption(subtitleOf(report), { dy: -60 }),
      ...legendOf(report, showsThreshold),
    ],
  })
  // Outside a page, an SVG needs its namespace, and a ground of its own for dark viewers.
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg')
  const ground = svg.ownerDocument.createElementNS('http://www.w3.org/2000/svg', 'path')
  ground.setAttribute('d', `M0 0H${LAYOUT.width}V${LAYOUT.height}H0z`)
  ground.setAttribute('fill', 'white')
  svg.prepend(ground)
  return svg.outerHTML
}

function barsOf({ bins, simulated }: NoiseReport, reach: number) {
  if (!simulated) return []
  return bins.flatMap((bin) => {
    if (!bin.count || bin.least > reach || bin.greatest < -reach) return []
    const y = bin.count / simulated.trials / widthOf(bin)
    return [{ left: bin.least - 0.5, right: bin.greatest + 0.5, y }]
  })
}

function subtitleOf(report: NoiseReport): string {
  const { exact, simulated, seed } = report
  const rate = `${exact.isUpperBound ? 'upper bound on failure' : 'failure rate'} ${formatRate(exact.failureRate)}`
  const sampling = simulated ? [`${simulated.mode} mode, seed ${seed}`] : []
  return [describeApproximation(report.approximation), rate, ...sampling].join('; ')
}

/** Plot's own legends are HTML, which an SVG file can't hold. */
function legendOf({ exact, simulated }: NoiseReport, showsThreshold: boolean): Plot.Markish[] {
  const thresholdLabel = `Threshold ±${exact.threshold}${showsThreshold ? '' : ' (off the scale)'}`
  const entries = [
    ...(simulated
      ? [
          {
            key: '■',
            fill: COLOURS.simulated,
            label: `Simulation, ${counted(simulated.trials, 'trial')}`,
          },
        ]
      : []),
    { key: '—', fill: COLOURS.exact, label: METHOD_NAMES[exact.method] },
    { key: '- -', fill: COLOURS.threshold, label: thresholdLabel },
  ]
  return entries.flatMap(({ key, fill, label }, at) => [
    caption(key, { dx: at * LEGEND_COLUMN, dy: -26, fill, fontWeight: 'bold' }),
    caption(label, { dx: at * LEGEND_COLUMN + 22, dy: -26 }),
  ])
}

function caption(text: string, options: Plot.TextOptions): Plot.Markish {
  return Plot.text([text], { frameAnchor: 'top-left', ...options })
}
