import { PRIVACY_BITS } from '../../analysis/flooding.js'
import {
  chooseOleParameters,
  MOST_MODULUS_BITS,
  OLE_DEGREE,
  type OleLayout,
  type OleParameters,
} from '../../analysis/ole-parameters.js'
import { modulusBitsOf } from '../../analysis/ring-parameters.js'
import { DEFAULT_FAILURE_BITS, securityBitsOf } from '../../analysis/security.js'
import { checkChoice, checkInteger, checkOptions } from '../../runtime/arguments.js'
import { ByteReader, ByteWriter, equalArrays } from '../../runtime/bytes.js'
import type { Core, Resident } from '../../runtime/core.js'
import { CipherloomError } from '../../runtime/errors.js'
import { type Envelope, seal, unseal, type Kind as WireKind } from '../../runtime/wire.js'
import { Ring } from '../../schemes/rlwe/ring.js'
import { readRing, writeRing } from '../../schemes/rlwe/ring-identity.js'
import { ciphertextBytes, compressedBytes } from '../../schemes/rlwe/sizes.js'
import type { BlockPlan, CompileOptions, Kind, Mode, Plan } from './types.js'

/** In the order of their numbers on the wire. */
const MODES: readonly Mode[] = ['communication', 'compute']
const LARGEST_MODULUS = 2 ** MOST_MODULUS_BITS

/** A layout, with its lanes' plaintext spaces in the core. */
export interface Lanes extends OleLayout {
  readonly spaces: readonly Resident[]
  /** Of one ciphertext. */
  readonly requestBytes: number
  readonly replyBytes: number
}

/** All that the two sides agree on. It is the identity of every message. */
export class Setting {
  readonly core: Core
  readonly modulus: number
  readonly ring: Ring
  readonly isSeeded: boolean
  readonly lanes: Readonly<Record<Kind, Lanes>>
  readonly identity: Uint8Array
  readonly plan: Plan

  constructor(core: Core, { modulus, ring, vector, batch }: OleParameters, mode: Mode) {
    this.core = core
    this.modulus = modulus
    this.ring = new Ring(core, ring)
    this.isSeeded = mode === 'communication'
    this.lanes = { vector: this.#lanesOf(vector), batch: this.#lanesOf(batch) }
    this.identity = writeRing(new ByteWriter().f64(modulus).u8(MODES.indexOf(mode)), ring).finish()
    this.plan = {
      protocol: 'ole',
      modulus,
      mode,
      degree: OLE_DEGREE,
      modulusBits: modulusBitsOf(ring),
      securityBits: securityBitsOf(OLE_DEGREE, modulusBitsOf(ring)),
      failureBits: DEFAULT_FAILURE_BITS,
      privacyBits: PRIVACY_BITS,
      vector: blockPlanOf(this.lanes.vector),
      batch: blockPlanOf(this.lanes.batch),
      senderLearns: 'The kind of each request, and the length of a batch or chunk.',
      receiverLearns:
        'alpha * x + beta if it follows the protocol, and alpha and beta if it cheats.',
    }
  }

  static choose(core: Core, options: CompileOptions, owner: string): Setting {
    checkOptions(options, ['modulus', 'mode'], owner)
    const modulus = checkInteger(options.modulus, 'modulus', 2, LARGEST_MODULUS)
    const mode = checkChoice(options.mode ?? 'communication', 'mode', MODES)
    return new Setting(core, chooseOleParameters(modulus), mode)
  }

  /** The other side chooses only the modulus and the mode. Its ring must be the one they lead to. */
  static read(core: Core, { kind, identity }: Envelope): Setting {
    const reader: ByteReader = new ByteReader(identity, kind)
    const modulus = reader.f64()
    const mode: Mode | undefined = MODES[reader.u8()]
    const ring = readRing(reader)
    reader.end()
    const isValid = Number.isInteger(modulus) && modulus >= 2 && modulus <= LARGEST_MODULUS
    reader.expect(isValid && mode !== undefined, 'its modulus or mode is invalid')
    const setting = new Setting(core, chooseOleParameters(modulus), mode)
    const isSecure = securityBitsOf(ring.degree, modulusBitsOf(ring)) > 0
    if (isSecure && equalArrays(identity, setting.identity)) return setting
    throw new CipherloomError(
      'INSECURE_PARAMETERS',
      `The ${kind} names a ring that isn't known to protect both sides at the modulus ${modulus}. Make it again with this version of Cipherloom.`,
    )
  }

  seal(kind: WireKind, writeBody: (body: ByteWriter) => void): Uint8Array {
    return seal(this.core, kind, this.identity, writeBody)
  }

  /** The body of an object, which must belong to this setting. */
  unseal(kind: WireKind, bytes: unknown): ByteReader {
    const { identity, body } = unseal(this.core, bytes, kind)
    if (equalArrays(identity, this.identity)) return body
    throw new CipherloomError(
      'PARAMETER_MISMATCH',
      `The ${kind} was not made for the modulus ${this.modulus} in ${this.plan.mode} mode. Pass it to the side that shares its setup.`,
    )
  }

  #lanesOf(layout: OleLayout): Lanes {
    return {
      ...layout,
      spaces: layout.plainModuli.map((plainModulus) => ({
        bytes: layout.usesSlots ? 20 * OLE_DEGREE : 0,
        create: ({ wasm }) =>
          wasm.bfv_space_create(plainModulus, OLE_DEGREE, Number(layout.usesSlots)),
      })),
      requestBytes: ciphertextBytes(this.ring.parameters, layout.level, this.isSeeded),
      replyBytes: compressedBytes(this.ring.parameters, layout.keptBits),
    }
  }
}

function blockPlanOf({ spaces, requestBytes, replyBytes }: Lanes): BlockPlan {
  const ciphertexts = spaces.length
  return {
    ciphertexts,
    requestBytes: ciphertexts * requestBytes,
    replyBytes: ciphertexts * replyBytes,
  }
}
