import type { SearchOptions } from 'cipherloom/search'
import { onPress } from '../shared/actions.js'
import { byId, element, setText } from '../shared/dom.js'
import { formatMs } from '../shared/format.js'
import {
  hasCollection,
  journal,
  openCollection,
  readAll,
  saveKeys,
  storeSamples,
} from './collection.js'
import { documentView } from './documents-view.js'
import { askAll, countOf, setUpForm } from './forms.js'
import { note, quoted } from './journal.js'

const [HIT, MISS] = ['lighthouse', 'submarine']

const field = byId<HTMLInputElement>('keywords')

export function setUpSearch(): void {
  setUpForm('search-form', field)
  onPress('find', 'search', async () => {
    const [typed, options] = [field.value, chosenOptions()]
    if (keywordsOf(typed).length === 0) throw new Error('Type a keyword with a letter or a digit.')
    if (!hasCollection()) throw new Error('Store the samples, or a document of your own, first.')
    await openCollection('search')
    await find(typed, options)
  })
  onPress('compare-searches', 'search', async () => {
    const options = chosenOptions()
    await storeSamples('search')
    await askAll([HIT, HIT, MISS], (keyword) => find(keyword, options))
    setText('search-status', 'Three searches are done. Compare what the server saw.')
  })
}

/** Stray punctuation is left out, since the library refuses a keyword that has nothing else. */
function keywordsOf(typed: string): string[] {
  return typed.split(/[\s,，、]+/).filter((keyword) => /[\p{L}\p{N}]/u.test(keyword))
}

function chosenOptions(): SearchOptions {
  return {
    match: byId<HTMLInputElement>('any').checked ? 'any' : 'all',
    encrypted: byId<HTMLInputElement>('encrypted').checked,
  }
}

function find(typed: string, options: SearchOptions): Promise<void> {
  const keywords = keywordsOf(typed)
  const joint = options.match === 'any' ? ' or ' : ' and '
  const asked = keywords.flatMap((keyword) => [joint, quoted(keyword)]).slice(1)
  const title = ['Search for ', ...asked, options.encrypted ? '' : ', in the clear']
  setText('search-status', 'Searching…')
  return journal.record(title, async () => {
    // All texts, and beforehand, so that no request depends on what the search finds.
    const stored = await readAll()
    // A forged reply retires the keys, and a reload must not bring them back.
    const { ids, cost } = await journal
      .call((tasks) => tasks.search(keywords, options))
      .finally(saveKeys)
    const found = `Found in ${ids.length} of ${countOf(stored.length, 'document')}.`
    setText('search-status', found)
    return [
      element('p', { className: 'found' }, found),
      ...stored.filter(({ id }) => ids.includes(id)).map(documentView),
      note(
        `The server searched for ${formatMs(cost.serverMs)}. Your browser fetched every text, ` +
          'since fetching only the matches would give them away.',
      ),
    ]
  })
}
