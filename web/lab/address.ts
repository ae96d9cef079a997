// The view and its settings as the fragment of an address, such as #v=1&scheme=GSW&n=512.
import { FIELDS, parseValue, ruleOf, SETTING_NAMES } from './fields.js'
import { change, type Settings } from './settings.js'
import type { View } from './views/view.js'

export interface Place {
  readonly view: View
  readonly settings: Settings
}

/** An address without one has this version. What it leaves out, the presets, is part of it too. */
const VERSION = '1'

/** A bad value is left out. Problems never quote it, so a link can't put its words on the page. */
export function readAddress(
  fragment: string,
  views: readonly View[],
): Place & { problems: string[] } {
  const given = new URLSearchParams(fragment.replace(/^#/, ''))
  if ((given.get('v') ?? VERSION) !== VERSION) {
    const problems = ['its settings need a newer version of this page']
    return { view: views[0], settings: views[0].preset, problems }
  }
  given.delete('v')
  const problems: string[] = []
  const named = views.find(({ id }) => id === (given.get('view') ?? views[0].id))
  if (!named) problems.push(`view must be one of ${views.map(({ id }) => id).join(', ')}`)
  const view = named ?? views[0]
  let settings = view.preset
  for (const name of SETTING_NAMES) {
    const text = given.get(name)
    if (text === null) continue
    const value = parseValue(FIELDS[name], text)
    if (value === undefined) problems.push(`${name} must be ${ruleOf(FIELDS[name])}`)
    else if (value !== settings[name]) settings = change(settings, name, value)
  }
  for (const name of SETTING_NAMES) {
    const value = parseValue(FIELDS[name], given.get(name) ?? '')
    if (value === undefined || value === settings[name]) continue
    problems.push(`${name} does not fit the other settings`)
  }
  if ([...given.keys()].some((key) => key !== 'view' && !Object.hasOwn(FIELDS, key))) {
    problems.push(`the only settings are view, ${SETTING_NAMES.join(', ')}`)
  }
  return { view, settings, problems }
}

/** Lists only what reading wouldn't arrive at anyway. */
export function writeAddress({ view, settings }: Place): string {
  const fragment = new URLSearchParams({ v: VERSION, view: view.id })
  let implied = view.preset
  for (const name of SETTING_NAMES) {
    if (settings[name] === implied[name]) continue
    fragment.set(name, String(settings[name]))
    implied = change(implied, name, settings[name])
  }
  return `#${fragment}`
}
