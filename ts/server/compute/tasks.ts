import type { MessagePort } from 'node:worker_threads'
import type { ErrorCode } from '../../runtime/errors.js'
import type { ServiceHost } from '../../runtime/service.js'
import type { Owner } from '../storage/owner.js'
import type { MovedShare } from './team-port.js'

// The messages between the main thread and its workers.

export interface WorkerData {
  readonly serviceFiles: ReadonlyMap<string, Uint8Array>
  readonly cachedKeyBytes: number
}

/** All that the main thread knows of a service. */
export interface Description extends Pick<ServiceHost, 'plan' | 'manifest' | 'limits'> {
  readonly isInteractive: boolean
}

export interface Answer {
  readonly reply: Uint8Array
  readonly computeMs: number
}

export interface Job {
  /** Its registration holds the keys. */
  readonly owner: Owner
  /** The evaluator takes over its buffer. */
  readonly request: Uint8Array<ArrayBuffer>
  readonly isLarge: boolean
}

/** This process's threads, or a queue to other machines'. */
export interface Evaluator {
  respond(job: Job, signal: AbortSignal): Promise<Answer>
}

export type Task =
  | { readonly kind: 'describe'; readonly service: string }
  /** It lasts as long as the link, and always ends in a refusal. */
  | { readonly kind: 'converse'; readonly service: string; readonly port: MessagePort }
  | { readonly kind: 'open'; readonly owner: Owner; readonly keys: Uint8Array<ArrayBuffer> }
  | {
      readonly kind: 'respond'
      readonly owner: Owner
      readonly request: Uint8Array<ArrayBuffer>
      /** Left out at first, since the worker usually has the session open. */
      readonly keys?: Uint8Array<ArrayBuffer>
      /** Leads to helpers, if any thread is idle. */
      readonly port?: MessagePort
    }
  | {
      readonly kind: 'assist'
      readonly owner: Owner
      readonly share: MovedShare
      readonly keys?: Uint8Array<ArrayBuffer>
    }

/** A worker that needs the keys hands the bytes back. */
export interface Unanswered {
  readonly unanswered: Uint8Array<ArrayBuffer>
}

export interface Results {
  describe: Description
  converse: never
  open: null
  respond: Answer | Unanswered
  assist: { readonly partial: Uint8Array<ArrayBuffer> } | Unanswered
}

/** What a worker asks of a link, over the port of its `converse` task. */
export type LinkCall =
  | { readonly kind: 'send'; readonly message: Uint8Array<ArrayBuffer> }
  | { readonly kind: 'receive' }
  | { readonly kind: 'run'; readonly isRunning: boolean }

export type LinkAnswer = 'sent' | Uint8Array

/** A thrown error would lose its class and code on the way. */
export type Outcome = { readonly id: number } & (
  | { readonly result: Results[Task['kind']] }
  | { readonly refusal: { readonly code: ErrorCode; readonly message: string } }
)
