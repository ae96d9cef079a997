import * as statistics from 'cipherloom/statistics'

export function memoryStore(saved?: Uint8Array) {
  const store = {
    saved,
    load: () => store.saved,
    save(state: Uint8Array) {
      store.saved = state
    },
  }
  return store
}

export const LOSSES = {
  columns: { loss: { min: -1_000_000, max: 1_000_000, decimals: 2 } },
}

/** A study whose parties start from their saved state at every visit. */
export async function startStudy(url: string, terms: object, fetcher?: typeof fetch) {
  const { invitations } = await statistics.createStudy(url, { ...LOSSES, ...terms } as never, {
    fetch: fetcher,
  })
  const stores = invitations.map(() => memoryStore())
  const visit = (index: number, options: object = {}) =>
    statistics.join(invitations[index], { store: stores[index], fetch: fetcher, ...options })
  /** Gives the last status. */
  const advance = async (indexes: number[], options?: object) => {
    const statuses = []
    for (const index of indexes) statuses.push(await (await visit(index, options)).advance())
    return statuses[statuses.length - 1]
  }
  const everyone = [...invitations.keys()]
  /** Party i hands in 10^i, and all make the key. */
  const submit = async (indexes = everyone) => {
    await advance([...everyone, ...everyone])
    for (const index of indexes) await (await visit(index)).submit([{ loss: 10 ** index }])
    return advance(everyone)
  }
  return { invitations, stores, visit, advance, everyone, submit }
}
