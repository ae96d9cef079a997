// From a tree ensemble to a service. Clients never load this file.
import { checkSecurityOptions } from '../../../analysis/security.js'
import { planSelectors, type SelectorPlan } from '../../../analysis/selector-plan.js'
import { tooLarge } from '../../../formats/onnx/failures.js'
import type { ImportedForest } from '../../../formats/onnx/trees/forest.js'
import { invalidArgument } from '../../../runtime/arguments.js'
import { utf8 } from '../../../runtime/bytes.js'
import { loadCore } from '../../../runtime/load-core.js'
import { randomBytes } from '../../../runtime/random.js'
import { seal } from '../../../runtime/wire.js'
import { ID_BYTES } from '../../evaluation/messages.js'
import { checkInput } from '../numbers.js'
import type { CompileOptions, InferenceService, Range } from '../types.js'
import { answerOf } from './answer.js'
import { totalBits } from './codes.js'
import { plainModulusOf } from './digits.js'
import { type Lowered, lowerForest } from './lower.js'
import { type ForestManifest, MAX_SELECTOR_DIGITS, writeForestManifest } from './manifest.js'
import { forestPlanOf, inputOf, precisionOf } from './plan.js'
import { selectionsOf, sumInClear, writeNode } from './trees.js'

const MAX_TREES = 2000
/** Bounds the time of one request. */
const MAX_SELECTIONS = 1_000_000
const MAX_LABEL_BYTES = 4096
/** Ciphertexts with only this many bits expand with less noise, which may save a digit. */
const FEW_BITS = 32

const NETWORK_OPTIONS = {
  samples: 'their precision is the same on all inputs',
  tolerance: 'they keep full float precision, and the plan states the error',
  exact: 'their comparisons are always exact',
  packing: 'their features always travel as bits',
} as const

export async function compileForest(
  forest: ImportedForest,
  ranges: readonly Range[],
  options: CompileOptions,
): Promise<InferenceService> {
  const failureBits = checkForestOptions(options)
  const { sumBits, scoring } = forest
  if (forest.trees.length > MAX_TREES) {
    throw tooLarge(`The model has ${forest.trees.length} trees, and the limit is ${MAX_TREES}.`)
  }
  if (scoring.classes?.labels.some((label) => utf8(String(label)).length > MAX_LABEL_BYTES)) {
    throw tooLarge(`A label is longer than ${MAX_LABEL_BYTES} bytes. Use shorter names.`)
  }
  const lowered = lowerForest(forest, ranges)
  const { codings, layout, trees } = lowered
  const manifest: ForestManifest = {
    serviceId: randomBytes(ID_BYTES),
    failureBits,
    codings,
    layout,
    sumBits,
    transform: scoring.transform,
    classes: scoring.classes,
    selectors: chooseSelectors(lowered, failureBits),
  }
  options.onProgress?.(1)
  const core = await loadCore()
  const input = inputOf(manifest)
  return {
    plan: forestPlanOf(manifest),
    precision: precisionOf(manifest),
    toBytes: () =>
      seal(core, 'forest service', manifest.serviceId, (body) => {
        body.block(writeForestManifest(core, manifest))
        body.list(trees, (tree) => writeNode(body, tree))
      }),
    runInClear: (values) =>
      answerOf(manifest, sumInClear(manifest, trees, checkInput(values, input, 'input'))).output,
  }
}

/** Gives `failureBits`. */
function checkForestOptions(options: CompileOptions): number {
  for (const [name, reason] of Object.entries(NETWORK_OPTIONS)) {
    if (options[name as keyof typeof NETWORK_OPTIONS] === undefined) continue
    throw invalidArgument(`${name} does not apply to trees: ${reason}. Leave it out.`)
  }
  if ((options.hideModel ?? false) !== false) {
    throw invalidArgument(
      'hideModel is not available for trees, whose replies are not flooded. Leave it out.',
    )
  }
  const { securityBits, failureBits } = checkSecurityOptions(options)
  if (securityBits === 128) return failureBits
  throw invalidArgument('Trees run on one ring, with 128-bit security. Leave securityBits out.')
}

function chooseSelectors({ codings, layout, trees }: Lowered, failureBits: number): SelectorPlan {
  const counts = trees.map((tree) => selectionsOf(tree, codings))
  const selections = counts.reduce((total, { all }) => total + all, 0)
  if (selections > MAX_SELECTIONS) {
    throw tooLarge(
      `The trees take ${selections} selections, about one for each bit of each branch's feature, and the limit is ${MAX_SELECTIONS}. Use fewer or shallower trees.`,
    )
  }
  const bits = totalBits(codings)
  const needs = {
    plainModulus: plainModulusOf(layout),
    products: counts.reduce((total, { path }) => total + path, 0),
    replies: 1,
    key: 'secret',
    failureBits,
  } as const
  const [plan] = [bits, Math.min(bits, FEW_BITS)]
    .flatMap((most) => planSelectors({ ...needs, bits: most }) ?? [])
    .sort((x, y) => x.gadget.digits - y.gadget.digits)
  if (!plan) {
    throw tooLarge(
      'The sum of these trees is too noisy to decrypt. Use fewer or shallower trees, or fewer classes.',
    )
  }
  const mostBits = Math.floor(MAX_SELECTOR_DIGITS / plan.gadget.digits)
  if (bits <= mostBits) return plan
  throw tooLarge(
    `The features that the trees read take ${bits} bits, and a server has memory for ${mostBits} with this many trees. Use fewer features or trees, or narrower ranges.`,
  )
}
