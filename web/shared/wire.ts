// Lets a page watch what the library, in its worker, sends and gets through the `fetch` option.

export interface Exchange {
  readonly method: string
  /** Below the service's address. */
  readonly path: string
  readonly status: number
  /** The bodies, without headers. */
  readonly request: Uint8Array
  readonly response: Uint8Array
}

interface WireMessage {
  readonly exchange?: Exchange
}

/** For the worker. Passes the traffic through unchanged, and posts each answered request. */
export function watchedFetch(service: string): typeof fetch {
  return async (url, init) => {
    const response = await fetch(url, init)
    const exchange = {
      method: init?.method ?? 'GET',
      path: String(url).slice(service.length + 1),
      status: response.status,
      request: init?.body instanceof Uint8Array ? init.body : new Uint8Array(),
      response: new Uint8Array(await response.clone().arrayBuffer()),
    }
    postMessage({ exchange } satisfies WireMessage)
    return response
  }
}

/** For the page: a listener to the worker's messages, among which are its tasks' results. */
export function onExchange(show: (exchange: Exchange) => void) {
  return ({ data }: MessageEvent<WireMessage>) => data.exchange && show(data.exchange)
}
