// Compiling and all cryptography happen here, off the page's thread.

import type { Cost, Output, Plan, ProgramService } from 'cipherloom/program'
import { exposeWithErrorFields } from '../shared/expose.js'
import { compileJob } from './compile-job.js'
import type { Job, Values } from './job.js'

export interface Compiled {
  readonly plan: Plan
  readonly compileMs: number
}

export interface Run {
  readonly decrypted: Output
  readonly clear: Output
  readonly cost: Cost
  readonly clearMs: number
  /** Null where an earlier run made the keys. */
  readonly keysMs: number | null
}

let service: ProgramService
let hasKeys = false

async function compile(job: Job): Promise<Compiled> {
  const start = performance.now()
  service = await compileJob(job)
  hasKeys = false
  return { plan: service.plan, compileMs: performance.now() - start }
}

async function run(values: Values): Promise<Run> {
  const start = performance.now()
  const clear = service.runInClear(values)
  const middle = performance.now()
  const { output, cost } = await service.runLocally(values)
  const runMs = cost.encryptMs + cost.serverMs + cost.networkMs + cost.decryptMs
  const keysMs = hasKeys ? null : Math.max(0, performance.now() - middle - runMs)
  hasKeys = true
  return { decrypted: output, clear, cost, clearMs: middle - start, keysMs }
}

/** The page runs and inspects only after a compile has succeeded. */
const tasks = { compile, run, inspect: (values: Values) => service.inspect(values) }

export type Tasks = typeof tasks

exposeWithErrorFields(tasks)
