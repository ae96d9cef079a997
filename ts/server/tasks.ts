import type { ErrorCode } from '../runtime/errors.js'
import type { ServiceHost } from '../runtime/service.js'
import type { SessionName } from './session-name.js'

// The messages between the main thread and its workers.

export interface WorkerData {
  readonly serviceFiles: ReadonlyMap<string, Uint8Array>
}

/** All that the main thread knows of a service. */
export type Description = Pick<ServiceHost, 'plan' | 'manifest' | 'limits'>

export interface Answer {
  readonly reply: Uint8Array
  readonly computeMs: number
}

export type Task =
  | { readonly kind: 'describe'; readonly service: string }
  | { readonly kind: 'open'; readonly session: SessionName; readonly keys: Uint8Array<ArrayBuffer> }
  | {
      readonly kind: 'respond'
      readonly session: SessionName
      readonly request: Uint8Array<ArrayBuffer>
      /** Left out at first, since the worker usually has the session open. */
      readonly keys?: Uint8Array<ArrayBuffer>
    }

export interface Results {
  describe: Description
  open: null
  /** A worker that needs the keys hands the request back. */
  respond: Answer | { readonly unanswered: Uint8Array<ArrayBuffer> }
}

/** A thrown error would lose its class and code on the way. */
export type Outcome<Result> =
  | { readonly result: Result }
  | { readonly refusal: { readonly code: ErrorCode; readonly message: string } }
