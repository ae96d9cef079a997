import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { compile } from 'cipherloom/inference'
import { expect, it, onTestFinished } from 'vitest'
import { floats, node, writeModel } from '../support/onnx-model.js'
import { runToEnd } from '../support/processes.js'

/** Padding, the factors 2 and 3, and the terms 10 and 20. */
const weights = new Uint8Array(Float32Array.of(99, 2, 3, 10, 20).buffer)
const outside = (place) => ({ ...floats([2], [0, 0]), encoding: 'external', place })
const modelWith = (place = {}) =>
  writeModel({
    inputs: { x: [1, 2] },
    initializers: {
      factors: outside({ offset: '4', length: '8', ...place }),
      terms: outside({ offset: '12' }),
    },
    nodes: [node('Mul', ['x', 'factors'], 'scaled'), node('Add', ['scaled', 'terms'], 'y')],
  })
const options = { range: [0, 1], externalData: { 'weights.bin': weights } }

it('reads weights from their places in another file', async () => {
  const output = (await compile(modelWith(), options)).runInClear([1, 0.5])
  expect(output).toEqual([expect.closeTo(12, 1), expect.closeTo(21.5, 1)])
})

it.each([
  [{ offset: '16' }, "doesn't fit"],
  [{ offset: '-8' }, "doesn't fit"],
  [{ length: '4' }, "doesn't fit its shape"],
  [{ location: 'other.bin' }, 'externalData: { "other.bin": bytes }'],
])('refuses the place %j', async (place, advice) => {
  await expect(compile(modelWith(place), options)).rejects.toThrow(advice)
})

it("has the command read them from the model's folder, and from nowhere else", async () => {
  const folder = mkdtempSync(join(tmpdir(), 'cipherloom-external-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  writeFileSync(join(folder, 'weights.bin'), weights)
  const build = (location, output = 'net.loom') => {
    writeFileSync(join(folder, 'net.onnx'), modelWith({ location }))
    const args = [
      'build',
      'model',
      join(folder, 'net.onnx'),
      '--range',
      '0,1',
      '-o',
      join(folder, output),
    ]
    return runToEnd(process.execPath, [resolve('dist/cli/main.js'), ...args], tmpdir())
  }
  expect((await build('weights.bin')).status).toBe(0)
  expect((await build('weights.bin', 'weights.bin')).stderr).toContain('would replace an input')
  expect((await build('gone.bin')).stderr).toContain("It holds the model's weights")
  for (const location of [join(folder, 'weights.bin'), '../weights.bin', '.env'])
    expect((await build(location)).stderr).toContain('no visible file in its folder')
})
