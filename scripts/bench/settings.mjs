// The benchmarks' command line.

import { parseArgs } from 'node:util'
import { checkNames } from '../lib/commands.mjs'
import { PARTS } from './parts.mjs'
import { CONTESTANTS } from './race/race.mjs'

const DEGREES = /** @type {const} */ ([4096, 8192, 16384, 32768])
const MOST_SAMPLES = 10_000

export const USAGE = `npm run bench -- [PART...] [OPTION...]

Runs the parts, by default all but the sweeps, and rewrites their regions of docs/performance.md.
With any option, it only prints.

  --print             Changes nothing else
  --quick             The least work that shows that a part runs
  --count N           Rounds, images or other samples
  --degree N,...      Of ${DEGREES.join(', ')}
  --contestant A,...  Of ${Object.keys(CONTESTANTS).join(', ')}
  --model A,...       The networks to run
  --fastest           A race's fastest calls, which a busy machine disturbs less than medians
  --help              Lists the parts`

/** @typedef {ReturnType<typeof readSettings>} Settings */

/** @param {string[]} args */
export function readSettings(args) {
  const [flag, list] = /** @type {const} */ ([
    { type: 'boolean' },
    { type: 'string', multiple: true },
  ])
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      help: flag,
      print: flag,
      quick: flag,
      fastest: flag,
      count: { type: 'string' },
      degree: list,
      contestant: list,
      model: list,
    },
  })
  const count = values.count === undefined ? undefined : Number(values.count)
  if (count !== undefined && !(Number.isInteger(count) && count >= 1 && count <= MOST_SAMPLES)) {
    throw new Error(`--count takes a number from 1 to ${MOST_SAMPLES}`)
  }
  const degrees = chosen('degree', values.degree, DEGREES.map(String))
  const usual = Object.keys(PARTS).filter((name) => !PARTS[name].isSweep)
  return {
    wantsHelp: values.help === true,
    parts: positionals.length > 0 ? (chosen('part', positionals, Object.keys(PARTS)) ?? []) : usual,
    writes: Object.keys(values).length === 0,
    isQuick: values.quick === true,
    takesFastest: values.fastest === true,
    degrees: DEGREES.filter((degree) => degrees?.includes(String(degree)) ?? true),
    contestants: chosen('contestant', values.contestant, Object.keys(CONTESTANTS)),
    models: values.model?.flatMap((names) => names.split(',')),
    /** @param {number} usually */
    count: (usually) => count ?? (values.quick ? 1 : usually),
  }
}

/** @type {(kind: string, given: string[] | undefined, known: string[]) => string[] | undefined} */
function chosen(kind, given, known) {
  const names = given?.flatMap((each) => each.split(','))
  checkNames(kind, names ?? [], known)
  return names
}
