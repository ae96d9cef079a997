// The benchmark loads this file without a compiler, hence the real extension.
import { type Attribute, type ModelSpec, type NodeSpec, writeModel } from './onnx-model.ts'
import type { Random } from './random.js'

export const MODES = ['LEQ', 'LT', 'GTE', 'GT', 'EQ', 'NEQ'] as const

/** A leaf maps classes or targets to weights. */
export type TreeSpec =
  | { leaf: Record<number, number> }
  | { feature: number; mode: string; threshold: number; yes: TreeSpec; no: TreeSpec }

export interface ForestSpec extends Pick<ModelSpec, 'inputType' | 'outputs'> {
  features: number
  trees: readonly TreeSpec[]
  /** Without them, the model is a regressor. */
  labels?: readonly number[] | readonly string[]
  targets?: number
  base?: readonly number[]
  /** These replace the ones that the trees give. */
  attributes?: Record<string, Attribute | undefined>
  /** Each reads the one before it. */
  before?: readonly Pick<NodeSpec, 'op' | 'attributes'>[]
  after?: readonly NodeSpec[]
}

type Row = Record<'tree' | 'id' | 'feature' | 'threshold' | 'yes' | 'no', number> & { mode: string }

export const leaf = (...weights: number[]): TreeSpec => ({ leaf: { ...weights } })

export function branch(
  feature: number,
  mode: string,
  threshold: number,
  yes: TreeSpec,
  no: TreeSpec,
) {
  return { feature, mode, threshold, yes, no }
}

export function randomTree(
  random: Random,
  depth: number,
  test: () => readonly [feature: number, mode: string, threshold: number],
  makeLeaf: () => TreeSpec,
): TreeSpec {
  if (depth === 0) return makeLeaf()
  const child = () => randomTree(random, random.int(depth >> 1, depth - 1), test, makeLeaf)
  return branch(...test(), child(), child())
}

/** The outputs are `label` and `scores`, or `scores` alone. */
export function writeForest(spec: ForestSpec): Uint8Array {
  const { labels, before = [] } = spec
  const rows: Row[] = []
  const weights: (Row & { sum: number; value: number })[] = []
  for (const [tree, root] of spec.trees.entries()) {
    const first = rows.length
    const add = (node: TreeSpec): number => {
      const row = {
        tree,
        id: rows.length - first,
        mode: 'LEAF',
        feature: 0,
        threshold: 0,
        yes: 0,
        no: 0,
      }
      rows.push(row)
      if ('leaf' in node) {
        for (const [sum, value] of Object.entries(node.leaf))
          weights.push({ ...row, sum: Number(sum), value })
      } else {
        Object.assign(row, node, {
          mode: `BRANCH_${node.mode}`,
          yes: add(node.yes),
          no: add(node.no),
        })
      }
      return row.id
    }
    add(root)
  }
  const column = <Item, Name extends keyof Item>(list: Item[], name: Name) =>
    list.map((row) => row[name])
  const prefix = labels ? 'class' : 'target'
  const areStrings = typeof labels?.[0] === 'string'
  const outputs = labels ? ['label', 'scores'] : ['scores']
  const ensemble = {
    op: labels ? 'TreeEnsembleClassifier' : 'TreeEnsembleRegressor',
    domain: 'ai.onnx.ml',
    inputs: [`x${before.length}`],
    outputs,
    attributes: {
      nodes_treeids: column(rows, 'tree'),
      nodes_nodeids: column(rows, 'id'),
      nodes_featureids: column(rows, 'feature'),
      nodes_modes: { strings: column(rows, 'mode') },
      nodes_values: { floats: column(rows, 'threshold') },
      nodes_truenodeids: column(rows, 'yes'),
      nodes_falsenodeids: column(rows, 'no'),
      [`${prefix}_treeids`]: column(weights, 'tree'),
      [`${prefix}_nodeids`]: column(weights, 'id'),
      [`${prefix}_ids`]: column(weights, 'sum'),
      [`${prefix}_weights`]: { floats: column(weights, 'value') },
      base_values: spec.base?.length ? { floats: spec.base } : undefined,
      n_targets: labels ? undefined : (spec.targets ?? 1),
      classlabels_strings: areStrings ? { strings: labels?.map(String) ?? [] } : undefined,
      classlabels_int64s: areStrings ? undefined : labels?.map(Number),
      ...spec.attributes,
    },
  }
  const steps = before.map((step, at) => ({
    ...step,
    domain: step.op === 'Scaler' ? 'ai.onnx.ml' : '',
    inputs: [`x${at}`],
    outputs: [`x${at + 1}`],
  }))
  return writeModel({
    inputs: { x0: ['rows', spec.features] },
    inputType: spec.inputType,
    nodes: [...steps, ensemble, ...(spec.after ?? [])],
    outputs: spec.outputs ?? outputs,
    mlOpset: 3,
  })
}

/** x, and the floats within `steps` of it, rising. */
export function neighbours(x: number, steps = 1, bits: 32 | 64 = 32): number[] {
  const view = new DataView(new ArrayBuffer(8))
  if (bits === 32) view.setFloat32(4, Math.abs(x))
  else view.setFloat64(0, Math.abs(x))
  const own = view.getBigInt64(0)
  return Array.from({ length: 2 * steps + 1 }, (_, at) => {
    const word = own + BigInt(x < 0 ? steps - at : at - steps)
    view.setBigInt64(0, word < 0 ? -word : word)
    const magnitude = bits === 32 ? view.getFloat32(4) : view.getFloat64(0)
    return word < 0 === x < 0 ? magnitude : -magnitude
  })
}
