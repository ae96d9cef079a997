// SHIELD's "zero plaintext, zero error": the noise along a chain of ring-GSW products.
import { proxy } from 'comlink'
import { formatNumber, formatTick } from '../../shared/format.js'
import type { Chart, Point } from '../../shared/plot/chart.js'
import { RemoteWorker } from '../../shared/remote-worker.js'
import { SETTING_NAMES } from '../fields.js'
import { DEFAULTS, type SettingName } from '../settings.js'
import type { Chain, ChainTasks } from '../work/chain-worker.js'
import type { Table, View } from './view.js'

const OWN_SETTINGS: readonly SettingName[] = ['set', 'key', 'bits', 'axis']

const worker = new RemoteWorker<ChainTasks>(
  () => new Worker(new URL('../work/chain-worker.ts', import.meta.url), { type: 'module' }),
)

export const zeroError: View = {
  id: 'zero-error',
  name: 'Ring-GSW chain',
  title: 'Zero plaintext, zero error',
  caption:
    'An encrypted 1 is multiplied by each encrypted bit in turn. A product multiplies the old ' +
    'noise by the new bit, so each 0 wipes it out. With the operands swapped, the old noise is ' +
    "multiplied by a ciphertext's digits instead. After Khedr, Gulak and Vaikuntanathan, SHIELD.",
  preset: { ...DEFAULTS, axis: 'log' },
  ignores: SETTING_NAMES.filter((name) => !OWN_SETTINGS.includes(name)),
  start({ set, key, bits }, job) {
    let chain: Chain | undefined
    job.run(async (signal, onChange) => {
      signal.addEventListener('abort', () => worker.cancel())
      const keep = (soFar: Chain) => {
        chain = soFar
        onChange()
      }
      keep(await worker.call((tasks) => tasks.measureChain({ set, key, bits }, proxy(keep))))
    })
    return (isLog) => {
      const predicted = chain ? predictFor(bits, chain) : []
      return {
        chart: chain && chainChart(bits, chain, predicted, isLog),
        tables: [chainTable(bits, chain, predicted)],
        results: { ...chain, predicted },
      }
    }
  },
}

/** Each product keeps the old variance if its bit is 1, and adds the same amount to it. */
function predictFor(bits: string, { right: [fresh, once] }: Chain): number[] {
  const added = once.tracked ** 2 - fresh.tracked ** 2
  const variances = [fresh.tracked ** 2]
  for (const [at, bit] of [...bits].entries()) variances.push(Number(bit) * variances[at] + added)
  return variances.map(Math.sqrt)
}

function chainChart(bits: string, chain: Chain, predicted: number[], isLog: boolean): Chart {
  // The fresh noise is far below the rest, and would flatten it. The table has it.
  const products = (values: number[]): Point[] => values.map((y, x) => ({ x, y })).slice(1)
  const right = products(chain.right.map(({ measured }) => measured))
  const wrong = products(chain.wrong.map(({ measured }) => measured))
  const tracked = products(chain.right.map(({ tracked }) => tracked))
  const afterOne = predicted[1]
  const top = isLog ? 2 * chain.limit : 1.15 * afterOne * Math.sqrt(bits.length)
  const wrongName = `Wrong order, ${isLog || wrong.length === 1 ? 'until refused' : 'off the plot'}`
  return {
    x: { label: 'Products', domain: [0.5, bits.length + 0.5], isWhole: true },
    y: { label: 'Deviation of the noise', domain: [isLog ? afterOne / 2 : 0, top], isLog },
    series: [
      { name: 'Predicted for any bits', shape: 'dashes', colour: 'muted', points: tracked },
      { name: 'Predicted for these', shape: 'line', colour: 'text', points: products(predicted) },
      { name: wrongName, shape: 'stems', colour: 'remote', points: wrong },
      { name: 'Measured', shape: 'dots', colour: 'accent', points: right },
    ],
    rules: isLog ? [{ name: 'Noise budget', axis: 'y', values: [chain.limit] }] : [],
  }
}

function chainTable(bits: string, chain: Chain | undefined, predicted: number[]): Table {
  const format = (value?: number) =>
    value === undefined || value < 1e5 ? formatNumber(value, 4) : formatTick(value)
  const rows = Array.from(`1${bits}`, (bit, at) => [
    at === 0 ? 'Fresh' : `Product ${at}, by ${bit}`,
    format(chain?.right[at]?.measured),
    format(predicted[at]),
    chain && at >= chain.wrong.length ? 'refused' : format(chain?.wrong[at].measured),
  ])
  return {
    title: 'Deviation of the noise',
    columns: ['Accumulator', 'Measured', 'Predicted', 'Wrong order'],
    rows,
    note:
      "A server can't see the bits, so the library predicts the noise for a chain of ones. It " +
      'refuses a product that would pass the budget.',
  }
}
