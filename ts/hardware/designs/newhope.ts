// Alice's side of a NewHope exchange on R-Filianore: b = a s + e, and then u s.
import { checkChoice } from '../../runtime/arguments.js'
import { KEY_BYTES } from '../../schemes/kem/exchange-sets.js'
import { unsupported } from '../errors.js'
import type { Circuit } from '../simulator/circuit.js'
import { exchangeInCore } from './exchange.js'
import {
  type Bench,
  bytesFrom,
  compare,
  type Outcome,
  toHex,
  unpack,
  wordsFrom,
} from './workload.js'

const [LOG_N, N, Q, RESIDUE_BITS] = [10, 1024, 12289, 14]
const COMMANDS = { convert: 0, forward: 1, inverse: 2, multiply: 3, multiplyAdd: 4 }
/** The circuit's three polynomials. */
const [PUBLIC, SECRET, ERROR] = [0, 1, 2]
/** An edited controller may never finish. */
const MOST_COMMAND_CYCLES = 100 * N

export function runNewHope(bench: Bench): Outcome {
  const { circuit, core, parameters } = bench
  checkChoice(parameters.LOG_N ?? LOG_N, 'LOG_N', [LOG_N])
  const { aliceSeed, publicSeed, offer, answer, key } = exchangeInCore(bench, 'NewHope')
  const operands = core.call((frame) =>
    wordsFrom(frame, 4 * N, (out) =>
      frame.wasm.newhope_exchange_operands(
        out,
        frame.copyIn(publicSeed),
        frame.copyIn(answer),
        frame.copyIn(aliceSeed),
      ),
    ),
  )
  const [a, secret, error, shared] = [0, 1, 2, 3].map((at) =>
    Array.from(operands.subarray(at * N, (at + 1) * N)),
  )

  const controller = new Controller(circuit)
  controller.load(PUBLIC, bitReversed(a))
  controller.load(SECRET, secret)
  controller.load(ERROR, error)
  // With s alone in Montgomery form, each product with it comes out in plain form.
  controller.run('convert', SECRET)
  controller.run('forward', SECRET)
  controller.run('forward', ERROR)
  controller.run('multiplyAdd', ERROR)
  const b = bitReversed(controller.read(ERROR))
  controller.load(PUBLIC, bitReversed(unpack(answer, N, RESIDUE_BITS)))
  controller.run('multiply', PUBLIC)
  controller.run('inverse', PUBLIC)
  const v = controller.read(PUBLIC)

  const hints = answer.subarray((N * RESIDUE_BITS) / 8)
  const aliceKey = core.call((frame) =>
    bytesFrom(frame, KEY_BYTES, (out) =>
      frame.wasm.newhope_exchange_reconcile(
        out,
        frame.copyIn(Int32Array.from(v, (x) => x % Q)),
        frame.copyIn(hints),
      ),
    ),
  )
  return {
    cycles: controller.busyCycles,
    result: toHex(aliceKey, 2),
    checks: [
      compare("Alice's message a s + e", b, unpack(offer, N, RESIDUE_BITS)),
      compare('Coefficients of u s', v, shared),
      compare("Bytes of Bob's key", aliceKey, key),
    ],
  }
}

function bitReversed(values: readonly number[]): number[] {
  const reverse = (index: number) => [...index.toString(2).padStart(LOG_N, '0')].reverse().join('')
  return values.map((_, index) => values[Number.parseInt(reverse(index), 2)])
}

class Controller {
  busyCycles = 0
  readonly #circuit: Circuit

  constructor(circuit: Circuit) {
    this.#circuit = circuit
    this.#pulse('reset_i')
  }

  load(polynomial: number, values: readonly number[]): void {
    this.#circuit.set('select_i', polynomial)
    values.forEach((value, index) => {
      this.#circuit.set('index_i', index)
      this.#circuit.set('data_i', value)
      this.#pulse('write_i')
    })
  }

  read(polynomial: number): number[] {
    this.#circuit.set('select_i', polynomial)
    return Array.from({ length: N }, (_, index) => {
      this.#circuit.set('index_i', index)
      this.#circuit.tick()
      return Number(this.#circuit.get('data_o'))
    })
  }

  run(command: keyof typeof COMMANDS, polynomial: number): void {
    const circuit = this.#circuit
    const started = circuit.cycles
    circuit.set('select_i', polynomial)
    circuit.set('command_i', COMMANDS[command])
    this.#pulse('start_i')
    while (circuit.get('busy_o')) {
      if (circuit.cycles - started > MOST_COMMAND_CYCLES)
        throw unsupported(
          `busy_o is still set ${MOST_COMMAND_CYCLES} cycles after the command ${command}.`,
        )
      circuit.tick()
    }
    this.busyCycles += circuit.cycles - started
  }

  #pulse(input: string): void {
    this.#circuit.set(input, 1)
    this.#circuit.tick()
    this.#circuit.set(input, 0)
  }
}
