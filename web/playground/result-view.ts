import type { Output, Plan } from 'cipherloom/program'
import { byId, definitions, element, tableRow } from '../shared/dom.js'
import { formatMs, formatSmall } from '../shared/format.js'
import type { Scalar } from './formula/types.js'
import type { Run } from './worker.js'

const MAX_ROWS = 32

export function showResult(plan: Plan, run: Run): void {
  const decrypted = flatten(run.decrypted)
  const clear = flatten(run.clear)
  const names = plan.outputs.flatMap(({ name, length }) => {
    // The outputs of a list have their index for a name.
    const label = /^\d/.test(name) ? `output[${name}]` : name
    return length === null ? [label] : Array.from({ length }, (_, i) => `${label}[${i}]`)
  })
  const rows = names
    .slice(0, MAX_ROWS)
    .map((name, i) => tableRow(name, String(decrypted[i]), formatClear(clear[i])))
  byId('outputs').replaceChildren(...rows)
  const worst = decrypted.reduce<number>((most, x, i) => Math.max(most, distance(x, clear[i])), 0)
  byId('result-note').textContent = [
    names.length > MAX_ROWS ? `These are the first ${MAX_ROWS} of ${names.length} values.` : '',
    worst === 0 ? 'The two agree exactly.' : `They differ by at most ${formatSmall(worst)}.`,
    plan.scheme === 'ckks' ? 'Decrypted reals are rounded to suit the tolerance.' : '',
  ].join(' ')
  byId('times').replaceChildren(
    ...listTimes(run).map((time) => element('div', {}, ...definitions([time]))),
  )
  byId('result').hidden = false
}

export function clearResult(): void {
  byId('result').hidden = true
}

/** Every form of output lists its values in the order of the plan's outputs. */
function flatten(output: Output): Scalar[] {
  return typeof output === 'object' ? Object.values(output).flat() : [output]
}

function distance(x: Scalar, y: Scalar): number {
  const areWide = typeof x === 'bigint' && typeof y === 'bigint'
  return Math.abs(areWide ? Number(x - y) : Number(x) - Number(y))
}

/** The last digits of a double are its own rounding errors. */
function formatClear(value: Scalar): string {
  const isWhole = typeof value === 'bigint' || Number.isInteger(value)
  return String(isWhole ? value : Number(value.toPrecision(14)))
}

function listTimes({ cost, keysMs, clearMs }: Run): [string, string][] {
  const time = (ms: number) => (ms < 1 ? '< 1 ms' : formatMs(ms))
  return [
    ['Make keys', keysMs === null ? 'reused' : time(keysMs)],
    ['Encrypt', time(cost.encryptMs)],
    ['Compute', time(cost.serverMs)],
    ['Decrypt', time(cost.decryptMs)],
    ['In the clear', time(clearMs)],
  ]
}
