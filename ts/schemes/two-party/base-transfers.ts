// The 32 base transfers, each of all but one of 16 seeds, as one flooded product of BFV slots.
import {
  type FloodedPlan,
  PLAIN_RINGS,
  planFlooded,
  REQUEST_NOISE,
} from '../../analysis/flooded-plan.js'
import { ByteReader } from '../../runtime/bytes.js'
import { randomBytes } from '../../runtime/random.js'
import type { Pair, Ring } from '../rlwe/ring.js'
import type { Secret } from '../rlwe/secret.js'
import { FloodedScheme, replyBytesOf, requestBytesOf } from './flooded.js'
import type { Line } from './line.js'
import { secretIn } from './words.js'

/** The layout of ot::Keys: the seeds, delta, and the salt. */
const SLOTS = 8192
const SEEDS_END = 2 * SLOTS
const DELTA_BYTES = 16
const SALT_BYTES = 16
const KEY_BYTES = SEEDS_END + DELTA_BYTES + SALT_BYTES
const MODULUS = 65537

/** The seeds' plaintext may have any coefficients modulo t. */
export const BASE_PLAN = planFlooded(
  PLAIN_RINGS[1],
  MODULUS,
  (REQUEST_NOISE * SLOTS * MODULUS) / 2,
  1,
) as FloodedPlan
const BASE_UPLOAD_BYTES = requestBytesOf(BASE_PLAN)
const BASE_DOWNLOAD_BYTES = replyBytesOf(BASE_PLAN) + SALT_BYTES

const saltOf = (keys: Uint8Array): Uint8Array => keys.subarray(-SALT_BYTES)

/** The client picks the seeds that it does without, and will be the extension's sender. */
export async function takeBaseSeeds(line: Line, secret: Secret): Promise<Uint8Array> {
  const { ring } = secret
  const scheme = new FloodedScheme(ring, BASE_PLAN, 'slots')
  const keys = new Uint8Array(KEY_BYTES)
  keys.set(randomBytes(DELTA_BYTES), SEEDS_END)
  const wanted = ring.core.call((frame) => {
    const slots = frame.allocate(4 * SLOTS, 'secret')
    frame.wasm.ot_select_base(slots, secretIn(frame, keys))
    return frame.words(slots, SLOTS).slice()
  })
  const request = ring.pack(scheme.bfv.encryptWithSecret(wanted, secret, ring.topLevel))
  wanted.fill(0)
  await line.send(request)
  const reply = new ByteReader(await line.receive(BASE_DOWNLOAD_BYTES), 'reply')
  const slots = Int32Array.from(scheme.decryptValues(reply, secret))
  saltOf(keys).set(reply.view(SALT_BYTES))
  ring.core.call((frame) => {
    const copy = secretIn(frame, keys)
    frame.wasm.ot_take_base(copy, secretIn(frame, slots))
    keys.set(frame.bytes(copy, KEY_BYTES))
  })
  slots.fill(0)
  return keys
}

export async function offerBaseSeeds(line: Line, ring: Ring, publicKey: Pair): Promise<Uint8Array> {
  const scheme = new FloodedScheme(ring, BASE_PLAN, 'slots')
  const wanted = scheme.readRequest(
    new ByteReader(await line.receive(BASE_UPLOAD_BYTES), 'request'),
  )
  const keys = randomBytes(KEY_BYTES).fill(0, SEEDS_END, SEEDS_END + DELTA_BYTES)
  const slots = Int32Array.from(new Uint16Array(keys.buffer, 0, SLOTS))
  const reply = new Uint8Array(BASE_DOWNLOAD_BYTES)
  reply.set(scheme.reveal(scheme.bfv.multiplyPlain(wanted, slots).product, publicKey))
  saltOf(reply).set(saltOf(keys))
  slots.fill(0)
  await line.send(reply)
  return keys
}
