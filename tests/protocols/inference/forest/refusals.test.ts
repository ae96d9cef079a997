import * as inference from 'cipherloom/inference'
import { expect, test } from 'vitest'
import { loadHost } from '../../../../ts/protocols/hosts.js'
import { seal } from '../../../../ts/runtime/wire.js'
import { failure } from '../../../support/errors.js'
import { branch, leaf, writeForest } from '../../../support/forests.js'
import { squareNetwork } from '../../../support/networks.js'
import { node, writeModel } from '../../../support/onnx-model.js'
import { Random } from '../../../support/random.js'
import { manifestOf } from '../support.js'
import { core } from './support.js'

const stump = (feature = 0) => branch(feature, 'LEQ', 0.3, leaf(1), leaf(2))
const SMALL = { features: 2, trees: [branch(1, 'LT', 0.5, stump(), leaf(3))] }
const compile = (changes = {}, options = {}) =>
  inference.compile(writeForest({ ...SMALL, ...changes }), { range: [0, 1], ...options })
const repeat = (length, make) => Array.from({ length }, (_, at) => make(at))

test.each([
  [{ nodes_truenodeids: [1, 0, 0, 0, 0] }, /Node 0 of tree 0 leads back to itself/],
  [{ nodes_falsenodeids: [9, 3, 0, 0, 0] }, /node 9 of tree 0, which is missing/],
  [{ nodes_falsenodeids: [1, 3, 0, 0, 0] }, /Node 4 of tree 0 can't be reached/],
  [{ nodes_nodeids: [0, 1, 2, 2, 4] }, /listed twice/],
  [{ nodes_featureids: [2, 0, 0, 0, 0] }, /reads feature 2/],
  [{ nodes_values: { floats: [1] } }, /nodes_values has length 1/],
  [{ nodes_values_as_tensor: { shape: [1], values: [1] } }, /both nodes_values and/],
  [{ nodes_modes: undefined }, /nodes_modes is missing/],
  [{ target_ids: [0, 1, 0] }, /weight for target 1 of 1/],
  [{ target_treeids: [0, 0, 5] }, /of tree 5, which is missing/],
  [{ base_values: { floats: [1, 2] } }, /base_values has length 2/],
  [{ post_transform: 'TANH' }, /post_transform/],
  [{ n_targets: 0 }, /number of targets/],
])('malformed trees are refused: %j', async (attributes, message) => {
  await expect(compile({ attributes })).rejects.toEqual(failure('INVALID_FILE', message))
})

test.each([
  [{ trees: [branch(0, 'MEMBER', 0, leaf(1), leaf(2))] }, /unknown mode/],
  [{ trees: [stump(), stump()], attributes: { aggregate_function: 'MAX' } }, /SUM or AVERAGE/],
  [{ attributes: { target_nodeids: [2, 2, 4] } }, /two weights/],
  [
    { before: [{ op: 'Relu' }], after: [node('Exp', ['scores'], 'y')], outputs: ['y'] },
    /Relu, Exp/,
  ],
  [{ before: [{ op: 'Cast', attributes: { to: 7 } }] }, /float or double/],
  [
    { after: [node('Cast', ['scores'], 'y', { to: 7 })], outputs: ['y'] },
    /changes the trees' output/,
  ],
  [{ inputType: 'float16' }, /16-bit/],
  [{ labels: [0, 1], attributes: { post_transform: 'PROBIT' } }, /two-class/],
  [{ labels: [0, 2 ** 60] }, /2\^53/],
])('unsupported models are refused: %#', async (changes, message) => {
  await expect(compile(changes)).rejects.toEqual(failure('UNSUPPORTED_MODEL', message))
})

test("the newer TreeEnsemble, and weights that aren't numbers, are refused", async () => {
  const nodes = [{ ...node('TreeEnsemble', ['x'], 'y'), domain: 'ai.onnx.ml' }]
  await expect(
    inference.compile(writeModel({ inputs: { x: [1, 2] }, nodes }), { range: [0, 1] }),
  ).rejects.toEqual(failure('UNSUPPORTED_MODEL', /opset 3/))
  await expect(compile({ trees: [leaf(Number.NaN)] })).rejects.toEqual(
    failure('NOT_A_NUMBER', /target_weights/),
  )
})

test.each([
  [{ hideModel: true }, /hideModel is not available/],
  [{ samples: [] }, /samples does not apply/],
  [{ tolerance: 1 }, /tolerance does not apply/],
  [{ exact: true }, /exact does not apply/],
  [{ packing: 'dense' }, /packing does not apply/],
  [{ securityBits: 192 }, /128-bit/],
  [{ range: [[0, 1]] }, /2 features, but range has 1/],
  [
    {
      range: [
        [0, 1],
        [1, 0],
      ],
    },
    /range of feature 1/,
  ],
  [{ range: [[0, 1], 2] }, /range of feature 1/],
  [{ range: [0, 1e39] }, /overflows/],
])('bad options are refused: %j', async (options, message) => {
  await expect(compile({}, options)).rejects.toEqual(failure('INVALID_ARGUMENT', message))
})

test('a network takes no range for each feature', async () => {
  const range = [
    [0, 1],
    [0, 2],
  ] as const
  await expect(
    inference.compile(squareNetwork(new Random(1), [2, 2, 2]), { range }),
  ).rejects.toEqual(failure('INVALID_ARGUMENT', /Only trees/))
})

/** Both ways from each branch lead to the next one, so a tiny file holds 2^depth leaves. */
function doubling(depth: number, mode = 'BRANCH_LEQ') {
  const ids = repeat(depth + 1, (at) => at)
  const next = ids.map((id) => id + 1)
  const attributes = {
    nodes_treeids: ids.map(() => 0),
    nodes_featureids: ids.map(() => 0),
    nodes_nodeids: ids,
    nodes_truenodeids: next,
    nodes_falsenodeids: next,
    nodes_values: { floats: ids.map(() => 0.3) },
    nodes_modes: { strings: [...repeat(depth, () => mode), 'LEAF'] },
    target_nodeids: [depth],
  }
  return { trees: [leaf(1)], attributes }
}

test.each([
  [doubling(40), /200000 nodes/],
  [doubling(300), /deeper than 256/],
  [doubling(15, 'BRANCH_EQ'), /selections/],
  [{ trees: repeat(2001, () => leaf(1)) }, /2001 trees/],
  [{ features: 10_001 }, /10001 features/],
  [{ features: 300, trees: repeat(300, stump) }, /9000 bits/],
  [{ targets: 257 }, /257 targets/],
  [{ targets: 256, trees: repeat(2000, () => stump()) }, /too noisy/],
  [{ labels: ['a', 'b'.repeat(5000)] }, /label is longer/],
])('models past a limit are refused: %#', async (changes, message) => {
  await expect(compile(changes)).rejects.toEqual(failure('MODEL_TOO_LARGE', message))
})

test('damaged models, services and manifests load or give a clear error', async () => {
  const scaler = { op: 'Scaler', attributes: { offset: { floats: [0] }, scale: { floats: [2] } } }
  const onnx = writeForest({ ...SMALL, labels: ['a', 'b'], before: [scaler] })
  const service = await inference.compile(onnx, { range: [0, 1] })
  const [file, manifest] = [service.toBytes(), await manifestOf(service)]
  const random = new Random(1)
  let refused = 0
  const note = (error) => {
    expect(error.name, error.stack).toBe('CipherloomError')
    refused++
  }
  for (let round = 0; round < 300; round++) {
    await inference
      .compile(random.damage(onnx), { range: [0, 1] })
      .then(({ toBytes }) => expect(loadHost(toBytes())).resolves.toBeDefined(), note)
    // Sealing again gets the damage past the checksums.
    const id = file.subarray(12, 28)
    const parts = [manifest.subarray(28, -4), file.subarray(32 + manifest.length, -4)]
    parts[round % 2] = random.damage(parts[round % 2])
    const inner = seal(core, 'forest manifest', id, (body) => body.bytes(parts[0]))
    await loadHost(
      seal(core, 'forest service', id, (body) => body.block(inner).bytes(parts[1])),
    ).catch(note)
  }
  expect(refused).toBeGreaterThan(200)
  expect(refused).toBeLessThan(600)
})
