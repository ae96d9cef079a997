// The bytes of a mailbox's registration, and of a mail before and after it is scored.
import { equalArrays, textOf, utf8 } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import { CipherloomError } from '../../runtime/errors.js'
import { HASH_BYTES, hashOf } from '../../runtime/hash.js'
import { seal, unseal } from '../../runtime/wire.js'
import { type Manifest, METHODS, type MethodName, MOST_MAIL_BYTES } from './manifest.js'

export const SEALING_KEM = 'FrodoKEM-640-SHAKE'
/** As it is published. */
export const MOST_REGISTRATION_BYTES = 2 ** 20
/** Covers the encapsulation, the seed and the envelopes. */
const OVERHEAD_BYTES = 2 ** 14

/** An address is the hash of these, as they are published. */
export interface Registration {
  readonly methodName: string
  readonly scoringKey: Uint8Array
  readonly sealingKey: Uint8Array
  readonly tokenDigest: Uint8Array
}

export const digestOfToken = (core: Core, token: string): Uint8Array =>
  hashOf(core, 'mailbox token', token)
export const digestOfQuery = (core: Core, query: Uint8Array): Uint8Array =>
  hashOf(core, 'query', query)

export const mostMailBytes = ({ method }: Manifest): number =>
  method.limits.queryBytes + MOST_MAIL_BYTES + OVERHEAD_BYTES
export const mostScoredBytes = ({ method }: Manifest): number =>
  method.limits.replyBytes + MOST_MAIL_BYTES + 2 * OVERHEAD_BYTES

export function writeRegistration(
  core: Core,
  { methodName, scoringKey, sealingKey, tokenDigest }: Registration,
): Uint8Array {
  return seal(core, 'mailbox', utf8(methodName), (body) =>
    body.block(scoringKey).block(sealingKey).bytes(tokenDigest),
  )
}

export function readRegistration(core: Core, bytes: Uint8Array): Registration {
  const { identity, body } = unseal(core, bytes, 'mailbox')
  const registration = {
    methodName: textOf(identity),
    scoringKey: body.block(),
    sealingKey: body.block(),
    tokenDigest: body.view(HASH_BYTES),
  }
  body.end()
  return registration
}

/** What senders get: it leaves out keys that only the server needs. */
export function publishRegistration(core: Core, bytes: Uint8Array): Uint8Array {
  const registration = readRegistration(core, bytes)
  const { methodName, scoringKey } = registration
  const publish = Object.hasOwn(METHODS, methodName) && METHODS[methodName as MethodName].publish
  return publish
    ? writeRegistration(core, { ...registration, scoringKey: publish(core, scoringKey) })
    : bytes
}

export function checkRegistration(
  manifest: Manifest,
  { methodName, scoringKey }: Registration,
): void {
  if (methodName !== manifest.methodName)
    throw new CipherloomError(
      'PARAMETER_MISMATCH',
      'The mailbox is for another method than the service now has. Its recipient needs a new address.',
    )
  manifest.method.checkPublicKey(scoringKey)
}

export interface Mail {
  readonly query: Uint8Array
  readonly sealed: Uint8Array
}

export function writeMail(
  core: Core,
  { serviceId }: Manifest,
  { query, sealed }: Mail,
): Uint8Array {
  return seal(core, 'mail', serviceId, (body) => body.block(query).block(sealed))
}

export function readSentMail(core: Core, manifest: Manifest, bytes: Uint8Array): Mail {
  const body = open(core, manifest, bytes, 'mail')
  const mail = { query: body.block(), sealed: body.block() }
  body.end()
  if (mail.sealed.length > MOST_MAIL_BYTES + OVERHEAD_BYTES) throw mailTooLong()
  return mail
}

export interface ScoredMail {
  /** Of the query that was scored, which the recipient makes again from the mail. */
  readonly queryDigest: Uint8Array
  readonly reply: Uint8Array
  readonly sealed: Uint8Array
}

export function writeScoredMail(
  core: Core,
  { serviceId }: Manifest,
  { queryDigest, reply, sealed }: ScoredMail,
): Uint8Array {
  return seal(core, 'scored mail', serviceId, (body) =>
    body.bytes(queryDigest).block(reply).block(sealed),
  )
}

export function readScoredMail(core: Core, manifest: Manifest, bytes: Uint8Array): ScoredMail {
  const body = open(core, manifest, bytes, 'scored mail')
  const mail = { queryDigest: body.view(HASH_BYTES), reply: body.block(), sealed: body.block() }
  body.end()
  return mail
}

export function mailTooLong(): CipherloomError {
  return new CipherloomError(
    'LIMIT_EXCEEDED',
    `A mail may have at most ${MOST_MAIL_BYTES / 2 ** 20} MiB.`,
  )
}

function open(
  core: Core,
  { serviceId }: Manifest,
  bytes: Uint8Array,
  kind: 'mail' | 'scored mail',
) {
  const { identity, body } = unseal(core, bytes, kind)
  if (equalArrays(identity, serviceId)) return body
  throw new CipherloomError(
    'PARAMETER_MISMATCH',
    "The mail was made for another build of the service's filter. Send it again.",
  )
}
