import type { ErrorCode } from './errors.js'

/** The errors that a server may report, with the HTTP status of each. */
export const HTTP_STATUS = {
  INVALID_ARGUMENT: 400,
  NOT_A_NUMBER: 400,
  OUT_OF_RANGE: 400,
  INSECURE_PARAMETERS: 400,
  NOISE_BUDGET_EXCEEDED: 400,
  KEY_MISMATCH: 400,
  KEY_MISSING: 400,
  PARAMETER_MISMATCH: 400,
  DAMAGED_DATA: 400,
  UNSUPPORTED_VERSION: 400,
  INVALID_FILE: 400,
  UNAUTHORIZED: 401,
  ACCESS_DENIED: 403,
  NOT_FOUND: 404,
  NETWORK_ERROR: 408,
  PROTOCOL_VIOLATION: 409,
  SESSION_EXPIRED: 410,
  SERVICE_CHANGED: 412,
  LIMIT_EXCEEDED: 413,
  RATE_LIMITED: 429,
  SERVER_ERROR: 500,
  OUT_OF_MEMORY: 500,
  SERVER_BUSY: 503,
  TIMED_OUT: 503,
  STORAGE_FULL: 507,
} as const satisfies Partial<Record<ErrorCode, number>>

export type ServerCode = keyof typeof HTTP_STATUS

/** A manifest comes with it, and a client sends it back, so that a replaced service is noticed. */
export const VERSION_HEADER = 'service-version'

/**
 * Codes that tell of the client's own state, such as KEY_RETIRED, are not in the table, so a
 * server cannot make a client report them.
 */
export function isServerCode(code: unknown): code is ServerCode {
  return typeof code === 'string' && Object.hasOwn(HTTP_STATUS, code)
}
