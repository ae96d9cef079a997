// Runs a job for each party, a few at a time.
import { chunksOf } from '../../chunks.js'

/** Browsers open no more connections to one server than this. */
const AT_ONCE = 6

/** Gives the results in order, as they come, so that the caller needn't hold them all. */
export async function* inBatches<Item, Result>(
  items: readonly Item[],
  job: (item: Item) => Promise<Result>,
): AsyncGenerator<Result[]> {
  for (const batch of chunksOf(items, AT_ONCE)) yield await Promise.all(batch.map(job))
}

export async function forAll<Item, Result>(
  items: readonly Item[],
  job: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = []
  for await (const batch of inBatches(items, job)) results.push(...batch)
  return results
}
