import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { afterAll, expect, it } from 'vitest'
import { flatLibrary, MAC } from '../hardware/support.js'
import { outputOf, runToEnd } from '../support/processes.js'

const folder = mkdtempSync(join(tmpdir(), 'cipherloom-hardware-'))
afterAll(() => rmSync(folder, { recursive: true }))
const FILES = {
  'mac.v': MAC,
  'mac(1).v': Buffer.from(`\uFEFF${MAC.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'broken.v': MAC.replace('a * b', 'a * '),
  'inputs.csv': 'a,b\n3,4\n0x10,2\n-1,1\n',
  'saved.csv': '\uFEFFMy inputs;\r\n\r\nb;a\r\n4;3\r\n2;16\r\n1;255\r\n;\r\n',
  'bad.csv': 'a,b\n3,4\n1.5,2\n',
  'cells.lib': flatLibrary(),
  'top.v': Buffer.from(
    `// \xa9 M\xfcller\r\n\`include "parts/step.vh"\r\n\`include "mac.v"\r\n
    module top(input clk, output [15:0] sum);
      reg [7:0] rom [0:0];
      initial $readmemh("parts/rom.hex", rom);
      mac unit(clk, \`STEP, rom[0], sum);
    endmodule`,
    'latin1',
  ),
  'parts/step.vh': "`define STEP 8'd3\r\n",
  'parts/rom.hex': '10\r\n',
  'full_multiplier.sv': readFileSync('rtl/approximate/full_multiplier.sv', 'utf8').replace(
    ') * (2',
    ') + (2',
  ),
}
mkdirSync(join(folder, 'parts'))
for (const [name, content] of Object.entries(FILES)) writeFileSync(join(folder, name), content)

const argumentsOf = (command: string) => [
  resolve('dist/cli/main.js'),
  'hardware',
  ...command.split(' '),
]
const text = (command: string) => outputOf(process.execPath, argumentsOf(command), folder)
const json = async (command: string) => JSON.parse(await text(`${command} --json`))

it.each(['mac.v --stimulus inputs.csv', 'mac(1).v --stimulus saved.csv --top mac --clock clk'])(
  'simulates %s',
  async (flags) => {
    const signals = { a: ['3', '16', '255'], b: ['4', '2', '1'], sum: ['12', '44', '299'] }
    expect(await json(`simulate ${flags}`)).toEqual({ top: 'mac', cycles: 3, signals })
  },
)

it('finds files in folders, and reads an included module once', async () => {
  const { signals } = await json('simulate top.v mac.v parts/step.vh parts/rom.hex --cycles 2')
  expect(signals).toEqual({ sum: ['48', '96'] })
})

it('holds inputs, changes parameters and writes waveforms', async () => {
  const printed = await text(
    'simulate mac.v --set a=3 --set b=2 --cycles 3 --parameter WIDTH=4 --signals sum --vcd mac.vcd',
  )
  expect(printed.split('\n').slice(1)).toEqual([
    'cycle  sum',
    '    1    6',
    '    2   12',
    '    3    2',
    '',
  ])
  expect(readFileSync(join(folder, 'mac.vcd'), 'utf8')).toMatch(/wire 4 \S+ sum .*#15\nb1100 /s)
})

it("runs a design's workload", async () => {
  expect(await json('simulate filianore-ii --seed 3')).toMatchObject({
    cycles: 471_390,
    matches: true,
  })
})

it('reports on a file, with a stimulus and a library', async () => {
  const report = await json(
    'report mac.v --parameter WIDTH=4 --stimulus inputs.csv --liberty cells.lib',
  )
  expect(report).toMatchObject({
    gates: { flipFlops: 4 },
    activity: { cycles: 3 },
    liberty: { cells: { DFF: 4 } },
  })
  expect(report.nand2).toBe(report.gates.nand + report.gates.not / 2 + 24)
})

it('reports on a design', async () => {
  expect(await text('report decryptor-12 --parameter KEPT=8')).toMatch(
    /Area +[\d,.]+ NAND2.*over 8192 cycles/s,
  )
})

it.each([
  ['simulate broken.v', /broken\.v:4: syntax error/],
  ['simulate top.v mac.v', /top\.v:2: .*parts\/step\.vh.*Give it with the others/],
  ['simulate full-12 full_multiplier.sv', /Products: \d+ of 1024 differ/],
  ['simulate mac.v --stimulus bad.csv', /bad\.csv: Line 3, column 1 is "1\.5"/],
  ['simulate mac.v --vcd mac.v', /would replace an input/],
  ['simulate mac.v --set a', /--set takes/],
  ['simulate filianore', /filianore-i, filianore-ii/],
  ['report drum-12 --top x', /--top is for your own files/],
  ['report missing.v', /Cannot read missing\.v/],
])('refuses %s', async (command, message) => {
  const { status, stdout, stderr } = await runToEnd(process.execPath, argumentsOf(command), folder)
  expect([status, stdout]).toEqual([1, ''])
  expect(stderr).toMatch(message)
  expect(stderr).toMatch(/^error: .*\n$/)
})
