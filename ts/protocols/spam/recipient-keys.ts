// A recipient's secrets. They are the only way into its mailbox.
import { describeType, invalidArgument } from '../../runtime/arguments.js'
import { base64Url } from '../../runtime/base64.js'
import type { Core } from '../../runtime/core.js'
import { randomBytes, SEED_BYTES } from '../../runtime/random.js'
import { seal, unseal } from '../../runtime/wire.js'
import { load } from '../../schemes/kem/load.js'
import { Filter } from './filter/filter.js'
import type { Manifest } from './manifest.js'
import { digestOfToken, SEALING_KEM, writeRegistration } from './messages.js'
import type { Weights } from './methods/method.js'

export interface RecipientKeys {
  readonly registration: Uint8Array
  readonly scoringKey: Uint8Array
  readonly sealingKey: Uint8Array
  readonly token: Uint8Array
  /** Once a score has failed to decrypt, no other is tried. */
  isRetired: boolean
}

const KIND = "recipient's secret key"

export async function generateRecipientKeys(
  core: Core,
  manifest: Manifest,
  filter: unknown,
): Promise<RecipientKeys> {
  const { method, methodName } = manifest
  const scoring = await method.generateKeys(weightsToEncrypt(manifest, filter))
  const sealing = (await load(SEALING_KEM)).keygen()
  const token = randomBytes(SEED_BYTES)
  const registration = writeRegistration(core, {
    methodName,
    scoringKey: scoring.publicKey,
    sealingKey: sealing.publicKey,
    tokenDigest: digestOfToken(core, base64Url(token)),
  })
  return {
    registration,
    scoringKey: scoring.secretKey,
    sealingKey: sealing.secretKey,
    token,
    isRetired: false,
  }
}

function weightsToEncrypt({ method, labels }: Manifest, filter: unknown): Weights | undefined {
  if (!method.encryptedScorer) {
    if (filter === undefined) return undefined
    throw invalidArgument(
      'This service has its own filter. To bring yours, use one that was compiled with encryptFilter.',
    )
  }
  if (filter === undefined)
    throw invalidArgument(
      'This service holds no filter. Give yours, as in createRecipient(url, { filter }) or mail address --filter FILE.',
    )
  if (!(filter instanceof Filter))
    throw invalidArgument(`filter must be what spam.train gave, not ${describeType(filter)}.`)
  const [own, wanted] = [filter.labels, labels].map((names) => JSON.stringify(names))
  if (own !== wanted)
    throw invalidArgument(`The service takes a filter with the labels ${wanted}, not ${own}.`)
  return filter.weights
}

export function writeRecipientKeys(core: Core, keys: RecipientKeys): Uint8Array {
  return seal(core, KIND, new Uint8Array(), (body) =>
    body
      .block(keys.registration)
      .block(keys.scoringKey)
      .block(keys.sealingKey)
      .bytes(keys.token)
      .u8(Number(keys.isRetired)),
  )
}

export function readRecipientKeys(core: Core, bytes: unknown): RecipientKeys {
  const { body } = unseal(core, bytes, KIND)
  const keys = {
    registration: body.block().slice(),
    scoringKey: body.block().slice(),
    sealingKey: body.block().slice(),
    token: body.copy(SEED_BYTES),
    isRetired: body.u8() > 0,
  }
  body.end()
  return keys
}
