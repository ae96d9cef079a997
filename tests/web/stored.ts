// Samples of what the pages store. A folder of them is one format's, and never changes.
import { readFileSync } from 'node:fs'

/** The server that made the samples. It is never dialled. */
export const OLD_SERVER = 'http://localhost'

export const sampleText = (name: string) =>
  readFileSync(new URL(`stored/format-1/${name}.json`, import.meta.url), 'utf8')

export const sample = (name: string) => JSON.parse(sampleText(name))

/** That server's database and services, and its clients' keys, are among the library's samples. */
export const hostedFile = (name: string) =>
  readFileSync(new URL(`../compatibility/samples/format-1/hosted/${name}`, import.meta.url))
