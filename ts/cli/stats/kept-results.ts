// A study's results beside the party's state, for when the server is gone.
import { readFile } from 'node:fs/promises'
import type { Results } from '../../protocols/statistics/index.js'
import { writeUserFile } from '../files.js'

const pathOf = (statePath: string): string => `${statePath}.results.json`

export function keepResults(statePath: string, studyId: string, results: Results): Promise<void> {
  const text = JSON.stringify({ version: 1, studyId, results })
  return writeUserFile(pathOf(statePath), text, { isSecret: true })
}

export async function keptResults(
  statePath: string,
  studyId: string,
): Promise<Results | undefined> {
  const kept = await readFile(pathOf(statePath), 'utf8')
    .then(JSON.parse)
    .catch(() => undefined)
  return kept?.version === 1 && kept.studyId === studyId ? kept.results : undefined
}
