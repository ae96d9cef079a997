import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { createServer } from 'cipherloom/server'
import { afterAll, expect, test } from 'vitest'
import { branch, leaf, writeForest } from '../support/forests.js'
import { outputOf, runToEnd } from '../support/processes.js'

const MAIN = resolve('dist/cli/main.js')
const folder = mkdtempSync(join(tmpdir(), 'cipherloom-trees-'))
const cli = (line: string) => outputOf(process.execPath, [MAIN, ...line.split(' ')], folder)
const write = (name: string, data: string | Uint8Array) => writeFileSync(join(folder, name), data)

afterAll(() => rmSync(folder, { recursive: true }))

test('build model and infer take trees, with a range for each feature', async () => {
  const trees = [branch(1, 'LEQ', 50.5, leaf(0.25, 0.75, 0), leaf(0, 0, 1))]
  write('kind.onnx', writeForest({ features: 2, labels: ['low', 'mid', 'high'], trees }))
  write('price.onnx', writeForest({ features: 2, targets: 3, trees }))
  write('rows.csv', 'debt,age\n-1,20\n1,70\n')
  const plan = await cli('build model kind.onnx --range=-1,1 --range 18,100')
  expect(plan).toMatch(/2 features: unused, 18 to 100 in 8 bits\n.*"low", "mid", "high"/)
  const listed = [MAIN, 'build', 'model', 'kind.onnx', '--range', '-1, 1\r\n18,100\r']
  expect((await runToEnd(process.execPath, listed, folder)).stdout).toContain('unused, 18 to 100')
  await cli('build model price.onnx --range=-1,100')
  const sampled = [MAIN, ...'build model kind.onnx --range=-1,100 --samples rows.csv'.split(' ')]
  expect((await runToEnd(process.execPath, sampled, folder)).stderr).toMatch(
    /samples does not apply/,
  )

  const [kind, price] = ['kind', 'price'].map((name) => readFileSync(join(folder, `${name}.loom`)))
  const server = await createServer({ services: { kind, price }, workers: 1 })
  try {
    const url = await server.listen(0)
    expect(await cli(`infer ${url}/kind rows.csv`)).toContain(
      'rows.csv[0]: class mid\n  scores  0.25  0.75  0\nrows.csv[1]: class high',
    )
    expect(JSON.parse(await cli(`infer ${url}/price rows.csv --json`)).results).toEqual([
      { file: 'rows.csv', index: 0, class: null, output: [0.25, 0.75, 0] },
      { file: 'rows.csv', index: 1, class: null, output: [0, 0, 1] },
    ])
  } finally {
    await server.close()
  }
})
