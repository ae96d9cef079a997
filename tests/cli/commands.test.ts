import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { connect } from 'cipherloom/program'
import { PNG } from 'pngjs'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { smallModel, smallModelInFloat } from '../server/small-model.js'
import { testDigits, toInput } from '../support/mnist.js'
import { node, writeModel } from '../support/onnx-model.js'
import { outputOf, type Running, runToEnd, startNode } from '../support/processes.js'

const MAIN = resolve('dist/cli/main.js')
const folder = mkdtempSync(join(tmpdir(), 'cipherloom-cli-'))
const write = (name: string, data: string | Uint8Array) => writeFileSync(join(folder, name), data)
const cli = (...args: string[]) => runToEnd(process.execPath, [MAIN, ...args], folder)
const json = async (...args: string[]) =>
  JSON.parse(await outputOf(process.execPath, [MAIN, ...args, '--json'], folder))
const serve = (...args: string[]) =>
  startNode([MAIN, 'serve', ...args, '--port', '0', '--quiet', '--json'], /url/, { cwd: folder })

const ROWS = [
  [0.25, -1, 0.5, 0],
  [0, 0.5, -0.75, 1],
]
const [seven, two] = testDigits(2)
let server: Running
let url: string

beforeAll(async () => {
  const grey = { colorType: 0, inputColorType: 0, inputHasAlpha: false } as const
  const png = (data: Uint8Array) => PNG.sync.write({ width: 28, height: 28, data } as PNG, grey)
  write('seven.png', png(seven.pixels))
  write('on-paper.png', png(two.pixels.map((level) => 255 - level)))
  write('two.json', JSON.stringify([...toInput(two)]))
  write('rows.csv', ROWS.join('\n'))
  write('short.json', '[1, 0]')
  write('far.json', '[0, 50, 0, 0]')
  const entry = pathToFileURL(resolve('dist/protocols/program/index.js'))
  const compiling = (formula: string) =>
    `import { compile, integer } from '${entry}'\nexport default compile({ x: integer(0, 9, { length: 2 }) }, ({ x }) => ${formula})`
  write('triple.mjs', compiling('x.multiply(3)'))
  write('wide.mjs', compiling('x.multiply(99).max(1)'))
  write('empty.mjs', '')
  write('net.onnx', smallModel)
  write('tanh.onnx', writeModel({ inputs: { x: [1, 4] }, nodes: [node('Tanh', ['x'], 'y')] }))
  await json('build', 'model', 'net.onnx', '--range', '-1,1')
  const lolaSmall = resolve('web/models/lola-small.onnx')
  await json('build', 'model', lolaSmall, '--range', '0,1', '-o', 'digits.loom')
  server = await serve('net.loom', 'digits.loom')
  url = JSON.parse(server.line).url
})

afterAll(async () => {
  await server?.stop()
  rmSync(folder, { recursive: true })
})

describe('build model', () => {
  it('prints the plan for people', async () => {
    const { stdout, stderr } = await cli(
      'build',
      'model',
      'net.onnx',
      '--range=-1,1',
      '-o',
      'a.loom',
    )
    expect(stderr).toMatch(/^note: .*--samples.*\n$/)
    expect(stdout).toMatch(/^Wrote a\.loom/)
    expect(stdout).toMatch(/Input +1×4, each from -1 to 1/)
    expect(stdout).toMatch(/Security +1\d\d bits/)
    expect(stdout).toMatch(/Logit error +typically [\d.e-]+% .* worst seen \d/)
    expect(stdout).toMatch(/Server learns +\w/)
    expect(stdout).not.toMatch(/undefined|NaN/)
  })

  it('says what the samples show of the range', async () => {
    const build = (range) =>
      cli('build', 'model', 'net.onnx', `--range=${range}`, '--samples', 'rows.csv', '-o', 'c.loom')
    expect((await build('0,1')).stderr).toMatch(/outside .* Its values run from -1 to 1\.\n$/)
    expect((await build('-1,255')).stderr).toMatch(/^note: The samples only run from -1 to 1\./)
    expect((await build('-2,2')).stderr).toBe('')
  })

  it('tunes to samples and a tolerance', async () => {
    const options = ['--samples', 'rows.csv', '--tolerance', '0.001', '--exact', '-o', 'b.loom']
    const { file, bytes, plan } = await json(
      'build',
      'model',
      'net.onnx',
      '--range',
      '-1,1',
      ...options,
    )
    expect(readFileSync(join(folder, file))).toHaveLength(bytes)
    expect(plan.precision.measuredOn).toBe('samples')
    expect(plan.precision.maxError).toBeLessThanOrEqual(0.001)
  })

  it('hides a model from clients, and still tells its owner the error', async () => {
    const options = ['--range=-1,1', '--hide-model', '--packing', 'dense', '-o', 'c.loom']
    const { plan, precision } = await json('build', 'model', 'net.onnx', ...options)
    expect(plan).toMatchObject({ scheme: 'bfv', hidesModel: true, precision: null })
    expect(precision.relativeError).toBeLessThan(0.01)
  })

  it('writes nothing for an unsupported model', async () => {
    expect((await cli('build', 'model', 'tanh.onnx', '--range', '0,1')).stderr).toContain('Tanh')
    expect(existsSync(join(folder, 'tanh.loom'))).toBe(false)
  })
})

it('build program prints a plan, and writes a file that can be served', async () => {
  const { stdout } = await cli('build', 'program', 'triple.mjs')
  expect(stdout).toMatch(
    /Input +"x": 2 integers from 0 to 9\n *Output +"output": 2 integers, exact/,
  )
  expect(stdout).toMatch(
    /Parameters +BFV.*Security +1.*Failure bound.*Keys.*One run.*not protected/s,
  )
  const running = await serve('triple.loom', '--workers', '1')
  try {
    const client = await connect(JSON.parse(running.line).services.triple)
    expect((await client.run({ x: [2, 9] })).output).toEqual([6, 27])
  } finally {
    await running.stop()
  }
})

describe('serve', () => {
  it('passes its options on, and exits cleanly when told to stop', async () => {
    const running = await serve('net.loom', '--static', '.', '--cors', '*', '--workers', '1')
    const { url, services } = JSON.parse(running.line)
    const response = await fetch(`${url}/short.json`)
    const page = await response.text()
    expect(await running.stop()).toBe(0)
    expect(services).toEqual({ net: `${url}/net` })
    expect(page).toBe('[1, 0]')
    expect(response.headers.get('access-control-allow-origin')).toBe('*')
  })
})

describe('infer', () => {
  it('classifies a real digit, and prints the scores and the cost', async () => {
    const { status, stdout } = await cli('infer', `${url}/digits`, 'seven.png')
    expect(status).toBe(0)
    expect(stdout).toMatch(/^seven\.png: class 7\n +scores( +\S+){10}\n/)
    expect(stdout).toMatch(/Encrypt .*B up/)
  })

  it('takes several files of several kinds, and inverts only images', async () => {
    const { results } = await json('infer', `${url}/digits`, 'on-paper.png', 'two.json', '--invert')
    expect(results).toMatchObject([
      { file: 'on-paper.png', class: 2 },
      { file: 'two.json', class: 2 },
    ])
    expect(results[0].output).toEqual(results[1].output.map((score) => expect.closeTo(score, 0)))
  })

  it('runs every row of a table', async () => {
    const { results, cost, setupCost } = await json('infer', `${url}/net`, 'rows.csv')
    expect(results).toEqual(
      ROWS.map((row, index) => ({
        file: 'rows.csv',
        index,
        class: index + 1,
        output: smallModelInFloat(row).map((score) => expect.closeTo(score, 1)),
      })),
    )
    expect(cost.uploadBytes).toBeGreaterThan(0)
    expect(setupCost.keyBytes).toBeGreaterThan(0)
  })
})

it.each(['build model', 'build program', 'serve', 'infer'])('%s has help', async (command) => {
  const { status, stdout } = await cli(...command.split(' '), '--help')
  expect(status).toBe(0)
  expect(stdout).toContain(`Usage: cipherloom ${command}`)
  expect(stdout).toContain('--json')
})

it.each([
  ['serv', 'Did you mean serve'],
  ['build model net.onnx', '--range'],
  ['build model net.onnx --range 1,0', 'least and the greatest'],
  ['build model net.onnx --range ,1', 'least and the greatest'],
  ['build model net.onnx --range min,max', 'In place of "min,max"'],
  ['build model net.onnx --range ranges.csv', '"$(cat ranges.csv)"'],
  ['build model net.onnx --range 0,1 --tolerance 0', 'above 0'],
  ['build model missing.onnx --range 0,1', 'Cannot read missing.onnx'],
  ['build model rows.csv --range 0,1', 'ONNX'],
  ['build model net.onnx --range 0,1 -o net.onnx', 'would replace'],
  ['build model net.onnx --range 0,1 -o missing/a.loom', 'Cannot write missing/a.loom'],
  ['build program missing.mjs', 'Cannot read missing.mjs'],
  ['build program empty.mjs', 'exports no program'],
  ['build program wide.mjs', 'step 2, x.multiply(99).max(1)'],
  ['serve net.onnx --port 0', 'build model'],
  ['serve net.loom ./net.loom --port 0', 'Two files'],
  ['serve net.loom --port http', 'whole number'],
  ['serve net.loom --port PORT', 'in use'],
  ['infer URL/nothing seven.png', 'net, digits'],
  ['infer URL seven.png', 'name of a service'],
  ['infer URL/net missing\u001b.png', 'Cannot read missing\\u001b.png'],
  ['infer URL/net short.json', 'short.json'],
  ['infer URL/net far.json', '50'],
])('fails in one line on %j', async (command, cause) => {
  const args = command.replace('URL', url).replace('PORT', new URL(url).port).split(' ')
  const { status, stdout, stderr } = await cli(...args, '--json')
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' })
  expect(stderr).toMatch(/^error: .+\n$/)
  expect(stderr).toContain(cause)
})
