import { checkChoice, checkOptions } from '../../runtime/arguments.js'
import { loadCore } from '../../runtime/load-core.js'
import type { Service } from '../../runtime/service.js'
import { seal } from '../../runtime/wire.js'
import { METHOD_NAMES, type MethodName, type Plan, settingOf } from './setting.js'

export interface CompileOptions {
  /** 'bfv' by default. 'gsw' is SHIELD's bitwise circuit, which is thousands of times slower. */
  readonly method?: MethodName
}

export interface SearchService extends Service {
  readonly plan: Plan
}

/** The service holds no data of its own, so collections outlive it. */
export async function compile(options: CompileOptions = {}): Promise<SearchService> {
  checkOptions(options, ['method'], 'search.compile')
  const name = checkChoice(options.method ?? 'bfv', 'method', METHOD_NAMES)
  const { core, identity, plan } = settingOf(await loadCore(), name)
  return { plan, toBytes: () => seal(core, 'search service', identity, () => {}) }
}
