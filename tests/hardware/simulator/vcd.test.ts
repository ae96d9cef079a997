import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { simulate } from 'cipherloom/hardware'
import { expect, onTestFinished, test } from 'vitest'
import { findIcarus } from '../../../scripts/icarus.mjs'
import { outputOf } from '../../support/processes.js'

/** It has more signals than there are codes of one character. */
const DESIGN = `module lane #(parameter K = 0) (input clk, output reg [69:0] q = K);
  always @(posedge clk) q <= q * 1000003 + K;
endmodule
module counter(input clk, output reg [3:0] count = 0, output reg late = 0);
  always @(posedge clk) count <= count + 1;
  always @(negedge clk) late <= count[1];
  for (genvar g = 0; g < 50; g++) begin : lanes lane #(g) unit(.clk(clk), .q()); end
endmodule`

const BENCH = `\`timescale 1ns/1ns
module bench;
  bit clk;
  counter counter(.clk(clk), .count(), .late());
  always #5 clk = !clk;
  initial begin $dumpfile("out.vcd"); $dumpvars(0, counter); #79 $finish; end
endmodule`

/** Each signal's width and changes, by its path. */
function readVcd(text: string): Map<string, string[]> {
  const [signals, byCode] = [new Map<string, string[]>(), new Map<string, string[][]>()]
  const [header, body] = text.split('$enddefinitions $end')
  const scopes: string[] = []
  for (const [, keyword, rest] of header.matchAll(/^\$(scope|upscope|var) (.*)/gm)) {
    const [, second, code, name] = rest.split(' ')
    if (keyword === 'scope') scopes.push(second)
    else if (keyword === 'upscope') scopes.pop()
    else {
      const changes = [`${second} bits`]
      signals.set([...scopes, name].join('.'), changes)
      byCode.set(code, [...(byCode.get(code) ?? []), changes])
    }
  }
  let time = ''
  for (const line of body.split('\n')) {
    if (line.startsWith('#')) time = line
    const [, value, code] = /^b([01]+) (\S+)/.exec(line) ?? /^([01])(\S+)/.exec(line) ?? []
    for (const changes of byCode.get(code) ?? []) changes.push(`${time} ${BigInt(`0b${value}`)}`)
  }
  return signals
}

test("a dump has the same changes as Icarus's", async () => {
  const folder = await mkdtemp(join(tmpdir(), 'cipherloom-vcd-'))
  onTestFinished(() => rm(folder, { recursive: true }))
  const programs = await findIcarus()
  await writeFile(join(folder, 'bench.sv'), `${BENCH}\n${DESIGN}`)
  await outputOf(join(programs, 'iverilog'), ['-g2012', '-o', 'bench', 'bench.sv'], folder)
  await outputOf(join(programs, 'vvp'), ['-n', 'bench'], folder)
  const theirs = readVcd(await readFile(join(folder, 'out.vcd'), 'utf8'))

  const circuit = await simulate(DESIGN)
  const recording = circuit.record({ signals: circuit.signals, cycles: 8 })
  circuit.tick(20)
  const ours = readVcd(recording.toVcd())
  expect([recording.cycles, ours.size]).toEqual([8, 103])
  for (const [name, changes] of ours) expect(changes, name).toEqual(theirs.get(`bench.${name}`))
})
