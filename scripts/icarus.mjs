// Icarus Verilog, the independent simulator that ours is tested and timed against.
import { execFile, execFileSync } from 'node:child_process'
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { findProgram } from './lib/commands.mjs'
import {
  cacheFolder,
  findConda,
  installFromConda,
  isInstalled,
  withCache,
} from './lib/tool-cache.mjs'

const VERSION = 13

/**
 * @typedef {object} Bench
 * @property {Readonly<Record<string, string>>} files
 * @property {string} top
 * @property {Readonly<Record<string, number>>} [parameters]
 * @property {string} [clock]
 * @property {readonly import('cipherloom/hardware').Port[]} ports
 * @property {Readonly<Record<string, readonly bigint[]>>} inputs a value for each cycle
 * @property {number} cycles
 * @property {string} [printWhen] a Verilog condition; by default every cycle's outputs are kept
 */

/** @returns {Promise<string>} the folder of its programs, installed if need be */
export async function findIcarus() {
  const own = findProgram('iverilog')
  const version = own && /version (\d+)/.exec(String(execFileSync(own, ['-V'])))?.[1]
  if (own && Number(version) >= VERSION) return dirname(own)
  const prefix = join(cacheFolder(), `iverilog-${VERSION}`)
  if (!isInstalled(prefix)) {
    const conda = findConda()
    if (!conda)
      throw new Error(`Put Icarus Verilog ${VERSION} on PATH, or micromamba, mamba or conda`)
    await withCache(() => installFromConda(conda, prefix, `iverilog=${VERSION}`))
  }
  return join(prefix, 'bin')
}

/**
 * Repeats a recorded run.
 * @param {import('cipherloom/hardware').Design} design
 * @param {import('cipherloom/hardware').DesignRun} run
 * @returns {Bench}
 */
export function benchOf({ files, top, parameters }, { circuit: { clock, ports }, recording }) {
  if (!recording) throw new Error('The run was not recorded')
  const inputs = Object.fromEntries(
    ports
      .filter(({ direction }) => direction === 'input')
      .map(({ name }) => [name, recording.values(name)]),
  )
  return { files, top, parameters, clock, ports, inputs, cycles: recording.cycles }
}

/**
 * Outputs are in binary, with x for unknown bits, just before and just after each rising edge.
 * `ms` is the simulation alone, without compiling.
 * @param {Bench} bench
 * @returns {Promise<{ outputs: Record<string, { before: string[], after: string[] }>, ms: number }>}
 */
export async function runIcarus(bench) {
  const programs = await findIcarus()
  const cwd = await mkdtemp(join(tmpdir(), 'cipherloom-icarus-'))
  const [inputs, outputs] = ['input', 'output'].map((wanted) =>
    bench.ports.filter(({ name, direction }) => direction === wanted && name !== bench.clock),
  )
  const rows = Array.from({ length: bench.cycles }, (_, cycle) =>
    inputs
      .reduce((row, { name, width }) => (row << BigInt(width)) | bench.inputs[name][cycle], 0n)
      .toString(16),
  )
  const files = {
    ...bench.files,
    'icarus_bench.sv': testBench(bench, inputs, outputs),
    'inputs.hex': rows.join('\n'),
  }
  /** @type {(program: string, args: string[]) => Promise<unknown>} */
  const call = (program, args) => promisify(execFile)(join(programs, program), args, { cwd })
  try {
    await Promise.all(Object.entries(files).map(([name, text]) => writeFile(join(cwd, name), text)))
    const sources = Object.keys(files).filter((name) => /\.s?v$/.test(name))
    await call('iverilog', ['-g2012', '-s', 'icarus_bench', '-o', 'bench', ...sources])
    const started = performance.now()
    await call('vvp', ['-n', 'bench'])
    const ms = performance.now() - started
    const lines = (await readFile(join(cwd, 'outputs.txt'), 'utf8')).trim().split('\n')
    const table = lines.map((line) => line.split(' '))
    const columns = outputs.map(({ name }, at) => {
      const [before, after] = [0, 1].map((half) =>
        table.filter((_, row) => row % 2 === half).map((row) => row[at]),
      )
      return [name, { before, after }]
    })
    return { outputs: Object.fromEntries(columns), ms }
  } finally {
    await rm(cwd, { recursive: true, force: true })
  }
}

/**
 * @param {Bench} bench
 * @param {Bench['ports']} inputs
 * @param {Bench['ports']} outputs
 */
function testBench(
  { top, parameters = {}, clock, ports, cycles, printWhen = '1' },
  inputs,
  outputs,
) {
  /** @param {Bench['ports']} list */
  const names = (list) => list.map(({ name }) => name).join(', ')
  const inputWidth = inputs.reduce((sum, { width }) => sum + width, 0)
  const overrides = Object.entries(parameters).map(([name, value]) => `.${name}(${value})`)
  const print = `if (${printWhen}) $fdisplay(bench_file, "${outputs.map(() => '%b').join(' ')}", ${names(outputs)});`
  /** @param {number} level */
  const drive = (level) => (clock ? `${clock} = ${level};` : '')
  // A bit starts at 0 without a falling edge.
  return `module icarus_bench;
  ${clock ? `bit ${clock};` : ''}
  ${inputs.map(({ name, width }) => `reg [${width - 1}:0] ${name};`).join(' ')}
  ${outputs.map(({ name, width }) => `wire [${width - 1}:0] ${name};`).join(' ')}
  reg [${inputWidth}:0] bench_inputs[0:${cycles - 1}];
  integer bench_cycle, bench_file;
  ${top} ${overrides.length > 0 ? `#(${overrides})` : ''} tested (${ports.map(({ name }) => `.${name}(${name})`)});
  initial begin
    $readmemh("inputs.hex", bench_inputs);
    bench_file = $fopen("outputs.txt");
    for (bench_cycle = 0; bench_cycle < ${cycles}; bench_cycle = bench_cycle + 1) begin
      #1 ${inputs.length > 0 ? `{${names(inputs)}} = bench_inputs[bench_cycle]` : ''};
      #1 ${print} ${drive(1)}
      #1 ${print} ${drive(0)}
    end
    $fclose(bench_file);
  end
endmodule
`
}
