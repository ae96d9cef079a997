// `unique`, `priority`, full_case and parallel_case let synthesis do anything when no arm matches,
// or several do. Simulators run such a case as a plain one.
import type { Source } from './source.js'

const KEYWORD = /\b(?:unique0?|priority)(?=\s+(?:case[xz]?|if)\b)/g
const PRAGMA =
  /\b(?:full|parallel)_case\b(?<=\(\*[\w\s,=]{1,200}|\b(?:synopsys|synthesis)[\w \t]{1,200})/g
/** A case that is no longer full holds its value, which Yosys refuses in an `always_comb`. */
const ALLOW_LATCHES = 'attrmap -remove always_comb'

/** The text must change, because Yosys acts on the hints while it reads. No line moves. */
export function withoutCaseHints(source: Source): Source {
  const files = Object.entries(source.files).map(([name, text]) => [
    name,
    text.replace(KEYWORD, '').replace(PRAGMA, 'plain'),
  ])
  return { ...source, files: Object.fromEntries(files), onProcesses: [ALLOW_LATCHES] }
}
