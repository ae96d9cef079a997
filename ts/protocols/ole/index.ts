// cipherloom/ole: a receiver with x learns alpha * x + beta, and nothing else of the sender's values.
import { MOST_MODULUS_BITS, OLE_DEGREE } from '../../analysis/ole-parameters.js'
import { splitsRing } from '../../analysis/primes.js'
import { checkInteger } from '../../runtime/arguments.js'
import { checkReachOptions, type ReachOptions } from '../../runtime/connect-options.js'
import { loadCore } from '../../runtime/load-core.js'
import { openChannel } from '../../runtime/transport.js'
import { unseal } from '../../runtime/wire.js'
import { Secret } from '../../schemes/rlwe/secret.js'
import { OleClient } from './client.js'
import { Dealer } from './dealer.js'
import { readPublicKey } from './messages.js'
import { OleReceiver } from './receiver.js'
import { ReceiverHalf } from './receiver-half.js'
import { OleSender } from './sender.js'
import { SenderHalf } from './sender-half.js'
import { OwnedService } from './service.js'
import { Setting } from './setting.js'
import type { Client, CompileOptions, OleService, Receiver, Sender } from './types.js'

export type * from './types.js'
export type ConnectOptions = ReachOptions

/** 65537 is the least prime with slots. */
const LEAST_BATCH_BITS = 17

/** Makes a key pair. Give `receiver.setup` to the sender. */
export async function createReceiver(options: CompileOptions): Promise<Receiver> {
  const setting = Setting.choose(await loadCore(), options, 'createReceiver')
  return new OleReceiver(new ReceiverHalf(setting, Secret.generate(setting.ring)))
}

/** Checks the setup's parameters. Compare `sender.plan.modulus` with the one that you expect. */
export async function createSender(setup: Uint8Array): Promise<Sender> {
  const core = await loadCore()
  const envelope = unseal(core, setup, 'OLE setup')
  const setting = Setting.read(core, envelope)
  return new OleSender(new SenderHalf(setting, readPublicKey(setting, envelope.body)))
}

/** The largest prime below 2^bits for which a batch's block is one ciphertext, not 3 to 5. */
export function findBatchModulus(bits: number): number {
  const step = 2 * OLE_DEGREE
  let candidate = 2 ** checkInteger(bits, 'bits', LEAST_BATCH_BITS, MOST_MODULUS_BITS) + 1 - step
  while (!splitsRing(candidate, OLE_DEGREE)) candidate -= step
  return candidate
}

/** A random OLE service for `createServer`, with a new secret. */
export async function compile(options: CompileOptions): Promise<OleService> {
  return new OwnedService(new Dealer(Setting.choose(await loadCore(), options, 'compile')))
}

/** The service in a `.loom` file, for its owner to redeem tickets. */
export async function loadService(bytes: Uint8Array): Promise<OleService> {
  const core = await loadCore()
  const file = unseal(core, bytes, 'OLE service with its secret key', 'OLE service')
  return new OwnedService(Dealer.read(core, file))
}

/** Checks the service's parameters, makes keys and uploads the public one. */
export async function connect(url: string | URL, options: ConnectOptions = {}): Promise<Client> {
  checkReachOptions(options, 'connect')
  return OleClient.open(await loadCore(), await openChannel(url, options), options.signal)
}
