import {
  checkChoice,
  checkFlag,
  checkOptions,
  describeType,
  invalidArgument,
} from '../../runtime/arguments.js'
import { utf8 } from '../../runtime/bytes.js'
import { loadCore } from '../../runtime/load-core.js'
import { randomBytes } from '../../runtime/random.js'
import type { Service } from '../../runtime/service.js'
import { seal } from '../../runtime/wire.js'
import { Filter } from './filter/filter.js'
import { METHODS, type MethodName, type Plan, readManifest, writeManifest } from './manifest.js'
import type { MethodOptions } from './methods/method.js'

export interface CompileOptions extends MethodOptions {
  /** 'lattice' by default, which is far faster and hides the weights. */
  readonly method?: MethodName
}

export interface SpamService extends Service {
  readonly plan: Plan
}

const SERVICE_ID_BYTES = 16
const METHOD_NAMES = Object.keys(METHODS) as MethodName[]
const OPTIONS = ['method', 'keyBits', 'insecure', 'encryptFilter', 'hashBits']

export async function compile(filter: Filter, options: CompileOptions = {}): Promise<SpamService> {
  checkOptions(options, OPTIONS, 'spam.compile')
  if (!(filter instanceof Filter))
    throw invalidArgument(`spam.compile takes what spam.train gave, not ${describeType(filter)}.`)
  const methodName = checkChoice(options.method ?? 'lattice', 'method', METHOD_NAMES)
  const insecure = checkFlag(options.insecure, 'insecure')
  const { keyBits, encryptFilter, hashBits } = options
  if (methodName !== 'gsw' && ((encryptFilter ?? false) !== false || hashBits !== undefined))
    throw invalidArgument("encryptFilter and hashBits are for method: 'gsw'.")
  if (methodName !== 'paillier' && keyBits !== undefined)
    throw invalidArgument("keyBits is for method: 'paillier'.")
  const [core, serviceId] = [await loadCore(), randomBytes(SERVICE_ID_BYTES)]
  const { labels, weights } = filter
  const checked = { keyBits, insecure, encryptFilter, hashBits }
  const description = METHODS[methodName].describe(weights, checked, { core, labels })
  const manifest = writeManifest(core, { serviceId, methodName, labels, description })
  const { plan, method } = readManifest(core, manifest, insecure)
  return {
    plan,
    toBytes: () =>
      seal(core, 'mail service', serviceId, (body) =>
        body.block(manifest).block(utf8(method.encryptedScorer ? '' : JSON.stringify(filter))),
      ),
  }
}
