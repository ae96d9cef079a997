import { RemoteWorker } from '../../shared/remote-worker.js'
import type { Tasks } from './worker.js'

export type Engine = RemoteWorker<Tasks>

/** A worker that keeps Yosys loaded. */
export function createEngine(onStep?: (step: string) => void): Engine {
  return new RemoteWorker(
    () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
    { onMessage: ({ data }) => data.step && onStep?.(data.step) },
  )
}
