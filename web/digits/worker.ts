// All cryptography happens here, off the page's thread. The secret keys never leave this worker.
import { CipherloomError } from 'cipherloom'
import { connect } from 'cipherloom/inference'
import { expose } from 'comlink'

type Client = Awaited<ReturnType<typeof connect>>

export type Progress =
  | { readonly step: 'makingKeys' | 'sendingKeys' | 'encrypting' }
  | { readonly step: 'computing'; readonly request: Uint8Array }

export interface Classification
  extends Pick<Client, 'plan' | 'setupCost'>,
    Awaited<ReturnType<Client['run']>> {
  /** Whether an earlier digit paid for the keys. */
  readonly reusedKeys: boolean
}

const clients = new Map<string, Client>()
let report: (progress: Progress) => void = () => {}

/** Passes the client's traffic through unchanged, and shows the page what is being sent. */
const watchedFetch: typeof fetch = (url, init) => {
  const { pathname } = new URL(String(url))
  if (pathname.endsWith('/sessions')) report({ step: 'sendingKeys' })
  if (pathname.endsWith('/requests') && init?.body instanceof Uint8Array) {
    report({ step: 'computing', request: init.body })
  }
  return fetch(url, init)
}

/** The page waits for each call before it makes the next. */
async function classify(
  url: string,
  pixels: Uint8Array,
  onProgress: typeof report,
): Promise<Classification> {
  report = onProgress
  const known = clients.get(url)
  if (!known) report({ step: 'makingKeys' })
  const client = known ?? (await connect(url, { fetch: watchedFetch }))
  clients.set(url, client)
  try {
    report({ step: 'encrypting' })
    const { output, cost } = await client.run(Array.from(pixels, (level) => level / 255))
    return { output, cost, plan: client.plan, setupCost: client.setupCost, reusedKeys: !!known }
  } catch (error) {
    // Any other failure may have retired the keys, so the next digit starts with new ones.
    if (!isPassing(error)) {
      clients.delete(url)
      await client.close()
    }
    throw error
  }
}

function isPassing(error: unknown): boolean {
  return error instanceof CipherloomError && ['NETWORK_ERROR', 'SERVER_BUSY'].includes(error.code)
}

export type Classify = typeof classify

expose(classify)
