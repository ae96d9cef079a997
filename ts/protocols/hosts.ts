import { loadCore } from '../runtime/load-core.js'
import type { ServiceHost } from '../runtime/service.js'
import { InferenceHost } from './inference/host.js'

/** The server half of the service that a `.loom` file holds. */
export async function loadHost(serviceFile: Uint8Array): Promise<ServiceHost> {
  return new InferenceHost(await loadCore(), serviceFile)
}
