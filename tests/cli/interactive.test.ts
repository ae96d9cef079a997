import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { createServer } from 'cipherloom/server'
import { afterAll, expect, test } from 'vitest'
import { floats, node, writeModel } from '../support/onnx-model.js'
import { outputOf, runToEnd } from '../support/processes.js'

const MAIN = resolve('dist/cli/main.js')
const folder = mkdtempSync(join(tmpdir(), 'cipherloom-interactive-'))
const cli = (line: string) => outputOf(process.execPath, [MAIN, ...line.split(' ')], folder)
const write = (name: string, data: string | Uint8Array) => writeFileSync(join(folder, name), data)

afterAll(() => rmSync(folder, { recursive: true }))

test('build model --interactive reports agreement, and infer runs the service', async () => {
  const nodes = [
    node('MatMul', ['x', 'w'], 'a'),
    node('Relu', ['a'], 'b'),
    node('MatMul', ['b', 'v'], 'y'),
  ]
  const initializers = { w: floats([2, 2], [1, -1, -1, 1]), v: floats([2, 2], [1, 0, 0, 1]) }
  write('sign.onnx', writeModel({ inputs: { x: [1, 2] }, initializers, nodes }))
  write('typical.csv', '1,0\n0,2\n'.repeat(4))
  write('rows.csv', '3,1\n1,5\n')
  write('large.csv', '90,1\n')
  const oneRound = [MAIN, 'build', 'model', 'sign.onnx', '--range', '0,100']
  expect((await runToEnd(process.execPath, oneRound, folder)).stderr).toMatch(
    /Relu.* pass --interactive,/,
  )
  const narrow = [...oneRound, '--range', '0,1', '--interactive', '--samples', 'typical.csv']
  expect((await runToEnd(process.execPath, narrow, folder)).stderr).toContain(
    "typical.csv: Line 2, column 2 is 2, outside this feature's range of 0 to 1.",
  )
  const plan = await cli(
    'build model sign.onnx --range 0,100 --interactive --samples typical.csv --weight-bits 12',
  )
  expect(plan).toMatch(/Agreement +the float model's class on 8 of 8 samples\n +Overflows +0 of 8/)
  expect(plan).toMatch(/Layers\n +MatMul.* up, .* down, \d+ rounds? \(\w+, degree \d+\)\n +Relu/)

  const sign = readFileSync(join(folder, 'sign.loom'))
  const server = await createServer({ services: { sign }, workers: 1 })
  try {
    const url = `${await server.listen(0)}/sign`
    expect(await cli(`infer ${url} rows.csv`)).toMatch(
      /^rows.csv\[0\]: class 0\n {2}scores {2}2 {2}0\nrows.csv\[1\]: class 1\n {2}scores {2}0 {2}4\n.*Client/s,
    )
    const { stdout, stderr } = await runToEnd(
      process.execPath,
      [MAIN, 'infer', url, 'large.csv'],
      folder,
    )
    expect(stderr).toMatch(/error: Input 0: This input drives an activation past the range/)
    expect(stdout).toBe('')
  } finally {
    await server.close()
  }
})
