// A clear filter's hashes as a trie, so that words with bits in common share SHIELD's function 3.
import type { Core } from '../../../../runtime/core.js'
import type { Weights } from '../method.js'
import { bitAt, type Hashing, hashWord } from './hashes.js'
import { type Shape, slotBits } from './shape.js'

export interface Entry {
  readonly hash: number
  /** One for each score. */
  readonly weights: readonly number[]
}

/** A leaf's words differ only in their slots. */
export type Trie =
  | { readonly entries: readonly Entry[] }
  | { readonly place: number; readonly children: readonly (Trie | undefined)[] }

export function entriesOf(core: Core, hashing: Hashing, { words, weights }: Weights): Entry[] {
  return words.map((word, at) => ({
    hash: hashWord(core, hashing, word),
    weights: weights.map((row) => row[at]),
  }))
}

export function trieOf(core: Core, shape: Hashing & Pick<Shape, 'scores'>, filter: Weights): Trie {
  const entries = entriesOf(core, shape, filter).filter(({ weights }) => weights.some(Boolean))
  const first = slotBits(shape)
  return grow(
    entries,
    Array.from({ length: shape.hashBits - first }, (_, at) => first + at),
  )
}

/** Each node tests the bit that most of its words agree on, which keeps them together longest. */
function grow(entries: readonly Entry[], places: readonly number[]): Trie {
  if (places.length === 0) return { entries }
  const agreement = places.map((place) =>
    Math.abs(entries.reduce((lead, { hash }) => lead + 2 * bitAt(hash, place) - 1, 0)),
  )
  const place = places[agreement.indexOf(Math.max(...agreement))]
  const rest = places.filter((other) => other !== place)
  const children = [0, 1].map((bit) => {
    const some = entries.filter(({ hash }) => bitAt(hash, place) === bit)
    return some.length > 0 ? grow(some, rest) : undefined
  })
  return { place, children }
}

export function selectionsIn(trie: Trie | undefined): number {
  if (!trie || 'entries' in trie) return 0
  return 1 + selectionsIn(trie.children[0]) + selectionsIn(trie.children[1])
}
