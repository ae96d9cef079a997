// Runs a circuit on every value of a layer at once, so its exchanges don't depend on their number.
import type { Frame } from '../../runtime/core.js'
import type { Pointer } from '../../runtime/core-exports.js'
import { type Circuit, ONE } from './netlist.js'
import type { Transfers } from './transfers.js'
import { secretIn, type Words, wordsAt } from './words.js'

/** Inputs and outputs are this party's XOR shares. */
export async function runCircuit(
  transfers: Transfers,
  circuit: Circuit,
  inputs: readonly Words[],
): Promise<Words[]> {
  const { core, line } = transfers
  const isServer = Number(transfers.role === 'server')
  const count = inputs[0].length
  const words = Math.ceil(count / 32)
  const { factors, pads } = await transfers.randomBits(2 * circuit.andGates * words)
  // The core keeps nothing between exchanges, so a run that ends early leaves nothing in it.
  const wires = new Int32Array(circuit.wires * words).fill(
    -isServer,
    ONE * words,
    (ONE + 1) * words,
  )
  const onWires = <Result>(work: (frame: Frame, at: Pointer) => Result): Result =>
    core.call((frame) => {
      const at = secretIn(frame, wires)
      const result = work(frame, at)
      wires.set(frame.words(at, wires.length))
      return result
    })

  let catchUp = (frame: Frame, at: Pointer): void => {
    for (const [index, bus] of circuit.inputs.entries())
      frame.wasm.wires_split(
        at + 4 * bus[0] * words,
        words,
        secretIn(frame, inputs[index]),
        count,
        bus.length,
      )
  }
  let usedWords = 0
  try {
    for (const { xors, ands } of circuit.stages) {
      const gates = ands.length / 3
      const span = [usedWords, usedWords + 2 * gates * words] as const
      usedWords = span[1]
      const andGates = (frame: Frame, at: Pointer) =>
        [
          at,
          words,
          frame.copyIn(ands),
          gates,
          secretIn(frame, factors.subarray(...span)),
          secretIn(frame, pads.subarray(...span)),
          isServer,
        ] as const
      const own = onWires((frame, at) => {
        catchUp(frame, at)
        frame.wasm.wires_xor(at, words, frame.copyIn(xors), xors.length / 3)
        const opened = frame.allocate(8 * gates * words)
        frame.wasm.wires_open(...andGates(frame, at), opened)
        return frame.bytes(opened, 8 * gates * words).slice()
      })
      const theirs = gates > 0 ? await line.swap(own) : own
      catchUp = (frame, at) =>
        frame.wasm.wires_finish(...andGates(frame, at), frame.copyIn(own), frame.copyIn(theirs))
    }
    return onWires((frame, at) => {
      catchUp(frame, at)
      return circuit.outputs.map((bus) => {
        const out = frame.allocate(8 * count, 'secret')
        frame.wasm.wires_join(out, count, at, words, frame.copyIn(Int32Array.from(bus)), bus.length)
        return wordsAt(frame, out, count)
      })
    })
  } finally {
    for (const secret of [wires, factors, pads]) secret.fill(0)
  }
}
