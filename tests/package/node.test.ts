import { copyFileSync, existsSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { compile } from 'cipherloom/inference'
import { afterAll, expect, it, onTestFinished } from 'vitest'
import { smallRelu } from '../server/small-model.js'
import { testDigits, toInput } from '../support/mnist.js'
import { outputOf, startNode } from '../support/processes.js'
import { installPacked } from './install.js'

const project = await installPacked()
afterAll(() => rmSync(project, { recursive: true }))

const digits = testDigits(2)
copyFileSync('web/models/lola-small.onnx', join(project, 'net.onnx'))
writeFileSync(
  join(project, 'digits.json'),
  JSON.stringify(digits.map((digit) => [...toInput(digit)])),
)

const PROGRAM = `
import { readFileSync } from 'node:fs'
import { CipherloomError } from 'cipherloom'
import * as bfv from 'cipherloom/bfv'
import * as inference from 'cipherloom/inference'
import { createServer } from 'cipherloom/server'

const digits = await inference.compile(readFileSync('net.onnx'), { range: [0, 1] })
const server = await createServer({ services: { digits } })
const client = await inference.connect(\`\${await server.listen(0)}/digits\`)
const { output } = await client.run(JSON.parse(readFileSync('digits.json', 'utf8'))[0])
const refused = await bfv.createContext({ degree: 3, plainModulus: 786433 }).catch((error) => error)
console.log(output.indexOf(Math.max(...output)), refused instanceof CipherloomError)
await client.close()
await server.close()
`

// It never closes its client, whose idle link must not keep Node from exiting.
const RELU_CLIENT = `
import * as inference from 'cipherloom/inference'

const client = await inference.connect(process.argv[1])
console.log((await client.run([0.25, -0.75, -0.5, 0.5])).output.map((y) => y.toFixed(1)).join())
`

const CIRCUIT = `
import * as hardware from 'cipherloom/hardware'

const verilog = 'module mac(input clk, input [3:0] a, output reg [3:0] sum); always @(posedge clk) sum <= sum + a; endmodule'
try {
  const circuit = await hardware.simulate(verilog, { top: 'mac', clock: 'clk' })
  circuit.set('a', 3n)
  circuit.tick(2)
  const { gates } = await hardware.synthesize(verilog, { top: 'mac' })
  console.log(\`\${circuit.get('sum')} in \${gates.flipFlops} flip-flops\`)
} catch (error) {
  console.log(String(error))
}
`

it('publishes only the built code, the Verilog, its licence and its README', () => {
  const files = readdirSync(join(project, 'node_modules/cipherloom'))
  expect(files.filter((file) => file !== 'node_modules').sort()).toEqual([
    'LICENSE',
    'README.md',
    'dist',
    'package.json',
    'pages',
    'rtl',
  ])
})

it('builds, serves and infers with the installed command', async () => {
  const command = join(project, 'node_modules/.bin/cipherloom')
  await outputOf(command, ['build', 'model', 'net.onnx', '--range', '0,1'], project)
  const serve = [command, 'serve', 'net.loom', '--port', '0', '--quiet', '--json']
  const server = await startNode(serve, /url/, { cwd: project })
  onTestFinished(async () => void (await server.stop()))
  const infer = ['infer', JSON.parse(server.line).services.net, 'digits.json', '--json']
  const { results } = JSON.parse(await outputOf(command, infer, project))
  expect(results).toMatchObject(digits.map(({ label }) => ({ class: label })))
})

it('does the same from a script, which then exits by itself', async () => {
  const printed = await outputOf(process.execPath, ['--input-type=module', '-e', PROGRAM], project)
  expect(printed.replace(/\p{Cc}\[\d+m/gu, '')).toBe(`${digits[0].label} true\n`)
})

it('runs a ReLU network over a WebSocket', async () => {
  const command = join(project, 'node_modules/.bin/cipherloom')
  const service = await compile(smallRelu, { range: [-1, 1], interactive: true })
  writeFileSync(join(project, 'relu.loom'), service.toBytes())
  const serve = [command, 'serve', 'relu.loom', '--port', '0', '--quiet', '--json']
  const server = await startNode(serve, /url/, { cwd: project })
  onTestFinished(async () => void (await server.stop()))
  const script = ['--input-type=module', '-e', RELU_CLIENT, JSON.parse(server.line).services.relu]
  expect(await outputOf(process.execPath, script, project)).toBe('1.0,0.0\n')
})

it('says how to install Yosys, and runs a circuit once that is there', async () => {
  const run = () => outputOf(process.execPath, ['--input-type=module', '-e', CIRCUIT], project)
  const scope = join(project, 'node_modules/@yowasp')
  expect(existsSync(scope)).toBe(false)
  expect(await run()).toMatch(/Yosys could not be loaded.*npm install @yowasp\/yosys@/)
  symlinkSync(resolve('node_modules/@yowasp'), scope, 'junction')
  onTestFinished(() => rmSync(scope))
  expect(await run()).toBe('6 in 4 flip-flops\n')
})

it('has types that a strict project accepts', async () => {
  writeFileSync(join(project, 'program.ts'), PROGRAM)
  writeFileSync(join(project, 'circuit.ts'), CIRCUIT)
  const types = ['--types', 'node', '--typeRoots', resolve('node_modules/@types')]
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022', ...types]
  const tsc = resolve('node_modules/typescript/bin/tsc')
  expect(
    await outputOf(process.execPath, [tsc, ...flags, 'program.ts', 'circuit.ts'], project),
  ).toBe('')
})
