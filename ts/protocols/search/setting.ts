// A method's name fixes all its parameters, so a server has no say in a client's security.
import { modulusBitsOf } from '../../analysis/ring-parameters.js'
import { DEFAULT_FAILURE_BITS, securityBitsOf } from '../../analysis/security.js'
import { ByteReader, ByteWriter, equalArrays, textOf, utf8 } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import { CipherloomError } from '../../runtime/errors.js'
import { hashOf } from '../../runtime/hash.js'
import type { Envelope } from '../../runtime/wire.js'
import { keySetBytes } from '../../schemes/rlwe/switching-keys.js'
import { bitwiseMethod } from './methods/bitwise.js'
import type { Limits, Method } from './methods/method.js'
import { packedMethod } from './methods/packed.js'

const METHODS = { bfv: packedMethod, gsw: bitwiseMethod } satisfies Record<MethodName, unknown>
export type MethodName = 'bfv' | 'gsw'
export const METHOD_NAMES = Object.keys(METHODS) as MethodName[]

export const MOST_TEXT_BYTES = 8 * 2 ** 20
export const MOST_SEARCH_WORDS = 40

export interface Plan {
  readonly protocol: 'search'
  readonly method: MethodName
  readonly degree: number
  readonly modulusBits: number
  readonly securityBits: number
  /** A reply fails to decrypt with a probability of at most 2^-failureBits. */
  readonly failureBits: number
  /** Bounds the chance that one part of an index matches one word that it doesn't hold. */
  readonly falseMatchRate: number
  /** Uploaded once for a collection. */
  readonly keyBytes: number
  /** Stored for each `limits.wordsPerPart` distinct words of a document. */
  readonly partBytes: number
  /** This and the next are the ciphertexts of one request with encrypted keywords. */
  readonly uploadBytes: number
  readonly downloadBytes: number
  readonly limits: Limits & { readonly documentBytes: number; readonly wordsPerSearch: number }
  readonly serverLearns: string
  readonly clientLearns: string
}

export interface Setting {
  readonly core: Core
  readonly method: Method
  /** Of every object: the method's name, and a hash of its parameters. */
  readonly identity: Uint8Array
  readonly plan: Plan
}

const settings = new WeakMap<Core, Map<MethodName, Setting>>()

export function settingOf(core: Core, name: MethodName): Setting {
  const known = settings.get(core) ?? new Map<MethodName, Setting>()
  const setting = known.get(name) ?? createSetting(core, name)
  settings.set(core, known.set(name, setting))
  return setting
}

/** The setting that an object was made for. */
export function readSetting(core: Core, { kind, identity }: Envelope): Setting {
  const written = textOf(new ByteReader(identity, kind).block())
  const name = METHOD_NAMES.find((each) => each === written)
  const setting = name && settingOf(core, name)
  if (setting && equalArrays(setting.identity, identity)) return setting
  throw new CipherloomError(
    'UNSUPPORTED_VERSION',
    `The ${kind} has the method of another version of Cipherloom. Use one version on both sides.`,
  )
}

function createSetting(core: Core, name: MethodName): Setting {
  const method = METHODS[name](core)
  const { limits, sizes } = method
  const ring = method.bfv.ring.parameters
  const modulusBits = modulusBitsOf(ring)
  const fingerprint = hashOf(core, JSON.stringify(method.parameters))
  return {
    core,
    method,
    identity: new ByteWriter().block(utf8(name)).bytes(fingerprint).finish(),
    plan: Object.freeze({
      protocol: 'search',
      method: name,
      degree: ring.degree,
      modulusBits,
      securityBits: securityBitsOf(ring.degree, modulusBits),
      failureBits: DEFAULT_FAILURE_BITS,
      falseMatchRate: method.falseMatchRate,
      keyBytes: keySetBytes(ring, method.keyElements.length),
      partBytes: sizes.part,
      uploadBytes: sizes.query,
      downloadBytes: sizes.reply,
      limits: Object.freeze({
        ...limits,
        documentBytes: MOST_TEXT_BYTES,
        wordsPerSearch: MOST_SEARCH_WORDS,
      }),
      serverLearns:
        `Each document's length, and its number of distinct words rounded up to a multiple of ${limits.wordsPerPart}. ` +
        `When a search runs, and its number of words rounded up to a multiple of ${limits.encryptedWordsPerRequest}. ` +
        'Of clear keywords, how many words they have and which were asked before. ' +
        'Never which documents matched, unless the client reads only those. A dishonest server that is shown matches can learn the search key.',
      clientLearns: 'Which of its own documents hold each word.',
    }),
  }
}
