// What a filtering service tells senders and recipients.
import { type ByteReader, textOf, utf8 } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import { CipherloomError } from '../../runtime/errors.js'
import { seal, unseal } from '../../runtime/wire.js'
import { isLabel, MOST_LABELS } from './filter/labels.js'
import { gswMethod } from './methods/gsw/method.js'
import { latticeMethod } from './methods/lattice.js'
import type { Method, MethodKind, MethodPlan } from './methods/method.js'
import { paillierMethod } from './methods/paillier.js'

export const METHODS = {
  lattice: latticeMethod,
  paillier: paillierMethod,
  gsw: gswMethod,
} satisfies Record<MethodName, MethodKind>
export type MethodName = 'lattice' | 'paillier' | 'gsw'

export const MOST_MAIL_BYTES = 16 * 2 ** 20

export interface Plan extends MethodPlan {
  readonly protocol: 'spam'
  readonly method: MethodName
  readonly labels: readonly string[]
  /** The longest mail. */
  readonly mailBytes: number
}

export interface Terms {
  /** Random for each compilation, so that a mail can't be scored by another filter. */
  readonly serviceId: Uint8Array
  readonly methodName: MethodName
  readonly labels: readonly string[]
  readonly description: Uint8Array
}

export interface Manifest extends Terms {
  readonly method: Method
  readonly plan: Plan
}

export function writeManifest(
  core: Core,
  { serviceId, methodName, labels, description }: Terms,
): Uint8Array {
  return seal(core, 'mail manifest', serviceId, (body) =>
    body
      .block(utf8(methodName))
      .list(labels, (label) => body.block(utf8(label)))
      .block(description),
  )
}

export function readManifest(core: Core, bytes: Uint8Array, insecure: boolean): Manifest {
  const envelope = unseal(core, bytes, 'mail manifest')
  const body: ByteReader = envelope.body
  const name = textOf(body.block())
  if (!Object.hasOwn(METHODS, name))
    throw new CipherloomError(
      'UNSUPPORTED_VERSION',
      "The service's method is that of a later Cipherloom. Update the package.",
    )
  const labels = body.list((at) => {
    const label = textOf(body.block())
    body.expect(at < MOST_LABELS && isLabel(label), 'its labels are invalid')
    return label
  })
  const [methodName, description] = [name as MethodName, body.block().slice()]
  body.end()
  body.expect(labels.length >= 2, 'its labels are invalid')
  const method = METHODS[methodName].read(core, description, insecure)
  const plan = {
    protocol: 'spam',
    method: methodName,
    labels,
    mailBytes: MOST_MAIL_BYTES,
    ...method.plan,
  } as const
  return { serviceId: envelope.identity.slice(), methodName, labels, description, method, plan }
}
