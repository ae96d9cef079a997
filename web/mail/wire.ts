// Watches what the library sends and gets, through its `fetch` option.

export interface Exchange {
  readonly method: string
  /** Below the service's address. */
  readonly path: string
  readonly status: number
  /** Of the bodies alone. */
  readonly requestBytes: number
  readonly responseBytes: number
  readonly requestStart: Uint8Array
}

/** Enough to fill the server's picture. */
const KEPT_BYTES = 2 ** 14

/** Passes the traffic through unchanged, and reports each answered request. */
export function watchedFetch(service: string, report: (exchange: Exchange) => void): typeof fetch {
  return async (url, init) => {
    const request: Uint8Array = init?.body instanceof Uint8Array ? init.body : new Uint8Array()
    const response = await fetch(url, init)
    report({
      method: init?.method ?? 'GET',
      path: String(url).slice(service.length + 1),
      status: response.status,
      requestBytes: request.length,
      responseBytes: (await response.clone().blob()).size,
      requestStart: request.slice(0, KEPT_BYTES),
    })
    return response
  }
}
