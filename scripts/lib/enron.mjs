// Enron-Spam, compiled and labelled by Metsis, Androutsopoulos and Paliouras (CEAS 2006).
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'

/** @typedef {{ text: string, label: 'ham' | 'spam' }} Mail */

const data = process.env.CIPHERLOOM_TEST_DATA
const folder = join(data ?? '', 'enron-spam')

export const hasEnron = Boolean(data) && existsSync(folder)

/**
 * The mails of some of the six sets, as `readMail` would give them: without "Subject:".
 * @param {...number} sets
 * @returns {Mail[]}
 */
export function loadEnron(...sets) {
  return sets.flatMap((set) =>
    String(gunzipSync(readFileSync(join(folder, `enron${set}.jsonl.gz`))))
      .trimEnd()
      .split('\n')
      .map((line) => {
        const { text, label } = JSON.parse(line)
        return { text: text.replace(/^Subject: ?/, ''), label }
      }),
  )
}
