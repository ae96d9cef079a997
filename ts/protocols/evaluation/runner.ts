// Runs one executable in the core, for one lane.
import { type Executable, rotationsOf, uses } from '../../compiler/executable.js'
import { toMachineCode } from '../../compiler/machine-code.js'
import { damaged } from '../../runtime/bytes.js'
import type { Frame, Resident } from '../../runtime/core.js'
import type { Pointer } from '../../runtime/core-exports.js'
import type { Ring } from '../../schemes/rlwe/ring.js'
import { galoisElement } from '../../schemes/rlwe/switching-keys.js'
import type { Lane } from './lanes.js'
import type { SessionKeys } from './session-keys.js'

/** What the core may keep besides `spareBytes`. They only weigh a program in its cache. */
const [SPECIAL_WEIGHT_BYTES, ADDEND_BYTES] = [16 * 2 ** 20, 2 * 2 ** 20]

export interface Pieces {
  readonly pieces: readonly Uint8Array[]
  /** Their memory can then go, before the run needs its own. */
  readonly onCopied?: () => void
}

export class Runner {
  readonly #ring: Ring
  readonly #lane: Lane
  readonly #hasSeeds: boolean
  readonly #program: Resident
  readonly #outputBytes: number
  /** Of the session's keys, those that the program needs. The others needn't be expanded. */
  readonly #keyPlaces: readonly number[]
  /** The outputs may then overwrite the inputs, which saves tens of megabytes in a batch's share. */
  readonly #readsFirst: boolean

  /** Weights beyond `spareBytes` are prepared again on each run. */
  constructor(
    ring: Ring,
    lane: Lane,
    executable: Executable,
    keyElements: readonly number[],
    spareBytes: number,
    hasSeeds = true,
  ) {
    const { bytes, prepared, outputBytes } = sizesOf(ring, executable, spareBytes)
    // Rotation 0 has element 1, which names the relinearization key.
    const rotations = [...(uses(executable, 'multiply') ? [0] : []), ...rotationsOf(executable)]
    const keyIndex = (rotation: number): number => rotations.indexOf(rotation)
    this.#keyPlaces = rotations.map((each) => keyElements.indexOf(galoisElement(ring.degree, each)))
    this.#ring = ring
    this.#lane = lane
    this.#hasSeeds = hasSeeds
    this.#outputBytes = outputBytes
    const ops = executable.instructions.map(({ op }) => op)
    this.#readsFirst = ops.lastIndexOf('input') < ops.indexOf('output')
    this.#program = {
      bytes,
      create: (frame) => {
        const code = toMachineCode(executable, lane.plainModulus, keyIndex)
        return frame.wasm.program_create(frame.copyIn(code), prepared)
      },
    }
  }

  /** Takes packed ciphertexts, and gives the address of the outputs' rows. */
  run(
    frame: Frame,
    inputs: Uint8Array | Pieces,
    { switching, publicKey }: Pick<SessionKeys, 'switching' | 'publicKey'>,
    seed: Pointer = frame.freshSeed(),
  ): Pointer {
    const handles = Int32Array.from(this.#keyPlaces, (place) => frame.use(switching[place]))
    const given = inputs instanceof Uint8Array ? { pieces: [inputs] } : inputs
    const packed = copyJoined(frame, given, this.#readsFirst ? this.#outputBytes : 0)
    const out = this.#readsFirst ? packed : frame.allocate(this.#outputBytes)
    const isValid = this.#lane.run(
      frame,
      [
        out,
        frame.use(this.#program),
        frame.use(this.#ring),
        frame.copyIn(handles),
        handles.length,
        publicKey ? frame.copyIn(publicKey.words) : 0,
        packed,
        seed,
      ],
      this.#hasSeeds,
    )
    if (isValid) return out
    throw damaged('request', 'a coefficient is out of range')
  }
}

/** `bytes` is roughly the program's size in the core, of which its weights take `prepared`. */
function sizesOf(
  { degree, parameters }: Ring,
  { instructions, vectors }: Executable,
  spareBytes: number,
): { bytes: number; prepared: number; outputBytes: number } {
  let [terms, weights, weightRows, addendRows, outputRows] = [0, 0, 0, 0, 0]
  for (const { op, level, sources } of instructions) {
    terms += sources.length
    if (op === 'dotVectors') weights += sources.length
    if (op === 'dotVectors') weightRows += sources.length * level
    if (op === 'addVector') addendRows += level
    if (op === 'output') outputRows += 2 * level
  }
  const rowBytes = 4 * degree
  const prepared = Math.min(rowBytes * weightRows, spareBytes)
  const special = Math.min(
    rowBytes * weights * parameters.specialPrimes.length,
    SPECIAL_WEIGHT_BYTES,
  )
  const addends = Math.min(rowBytes * addendRows, ADDEND_BYTES)
  const code = 16 * terms + 10 * vectors.reduce((sum, { slots }) => sum + slots.length, 0)
  return {
    bytes: prepared + special + addends + code,
    prepared,
    outputBytes: rowBytes * outputRows,
  }
}

function copyJoined(frame: Frame, { pieces, onCopied }: Pieces, leastBytes: number): Pointer {
  const bytes = pieces.reduce((sum, { length }) => sum + length, 0)
  const first = frame.allocate(Math.max(bytes, leastBytes))
  let at = first
  for (const piece of pieces) {
    frame.bytes(at, piece.length).set(piece)
    at += piece.length
  }
  onCopied?.()
  return first
}
