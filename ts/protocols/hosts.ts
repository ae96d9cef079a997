import { invalidArgument } from '../runtime/arguments.js'
import type { Core } from '../runtime/core.js'
import { loadCore } from '../runtime/load-core.js'
import type { BoardRules, CollectionRules, MailRules, ServiceHost } from '../runtime/service.js'
import { type Envelope, unseal } from '../runtime/wire.js'
import type { Contract } from './evaluation/contract.js'
import { EvaluationHost } from './evaluation/host.js'
import { readPrograms } from './evaluation/service-file.js'
import { ForestHost } from './inference/forest/host.js'
import { InteractiveHost } from './inference/interactive/host.js'
import { readManifest as readModelManifest } from './inference/manifest.js'
import { planOf as modelPlanOf } from './inference/plan.js'
import { LookupHost } from './lookup/host.js'
import { Dealer } from './ole/dealer.js'
import { OleHost } from './ole/host.js'
import { readManifest as readProgramManifest } from './program/manifest.js'
import { planOf as programPlanOf } from './program/plan.js'
import { collectionRules, SearchHost } from './search/host.js'
import { MailHost, mailRules } from './spam/host.js'
import { boardRules } from './statistics/board/rules.js'

export async function loadMailRules(): Promise<MailRules> {
  return mailRules(await loadCore())
}

export async function loadCollectionRules(registration: Uint8Array): Promise<CollectionRules> {
  return collectionRules(await loadCore(), registration)
}

export async function loadBoardRules(): Promise<BoardRules> {
  return boardRules(await loadCore())
}

/** The server half of the service that a `.loom` file holds. */
export async function loadHost(serviceFile: Uint8Array): Promise<ServiceHost> {
  const core = await loadCore()
  const envelope = unseal(core, serviceFile, undefined, 'service')
  switch (envelope.kind) {
    case 'forest service':
      return new ForestHost(core, envelope)
    case 'inference service':
      return evaluationHost(core, envelope, readModelManifest, modelPlanOf)
    case 'lookup service':
      return new LookupHost(core, envelope)
    case 'interactive service':
      return new InteractiveHost(core, envelope)
    case 'mail service':
      return new MailHost(core, envelope)
    case 'search service':
      return new SearchHost(core, envelope)
    case 'program service':
      return evaluationHost(core, envelope, readProgramManifest, programPlanOf)
    case 'OLE service with its secret key':
      return new OleHost(Dealer.read(core, envelope))
    default:
      throw invalidArgument(
        `Expected the bytes of a service, but got those of the ${envelope.kind}.`,
      )
  }
}

function evaluationHost<Manifest extends Contract>(
  core: Core,
  { body }: Envelope,
  readManifest: (core: Core, bytes: Uint8Array) => Manifest,
  planOf: (manifest: Manifest) => ServiceHost['plan'],
): ServiceHost {
  const bytes = body.block().slice()
  const manifest = readManifest(core, bytes)
  return new EvaluationHost(core, manifest, readPrograms(body, manifest), bytes, planOf(manifest))
}
