// The API's report, which has only signatures, and its reference, which has their comments too.
import ts from 'typescript'
import { reportCommands, reportRoutes } from './commands.mjs'
import { readSurface } from './surface.mjs'

/** @typedef {import('./surface.mjs').EntryPoint} EntryPoint */
/** @typedef {import('./surface.mjs').Item} Item */

export const REPORT = 'tests/compatibility/api-report.txt'
export const REFERENCE = 'docs/api'
const NOTICE = 'Written by `npm run api`.'

/** @returns {Map<string, string>} each file's text */
export function renderApi() {
  const surface = readSurface()
  return new Map([
    [REPORT, `${NOTICE}\n${surface.map(reportOf).join('')}${reportCommands()}${reportRoutes()}`],
    [`${REFERENCE}/README.md`, contentsOf(surface)],
    ...surface.map(
      (entry) =>
        /** @type {const} */ ([`${REFERENCE}/${pageOf(entry.specifier)}`, referenceOf(entry)]),
    ),
  ])
}

/** @param {string} specifier */
const pageOf = (specifier) => `${specifier.split('/').at(-1)}.md`

/** @type {(item: Item, removeComments: boolean) => string} */
function print({ nodes }, removeComments) {
  const printer = ts.createPrinter({ removeComments, newLine: ts.NewLineKind.LineFeed })
  return nodes
    .map((node) => printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()))
    .join('\n')
    .replace(/^(export )?(declare )?/gm, '')
    .replace(/^ *#private;\n/gm, '')
    .replace(/import\("[^"]+"\)\./g, '')
    .replace(/^( {4})+/gm, (indent) => indent.slice(indent.length / 2))
}

/** @param {EntryPoint} entry */
function reportOf({ specifier, items }) {
  const lines = items.map((item) => {
    const label = `// ${item.isExported ? 'exports' : 'names'} ${item.name}${item.isTypeOnly ? ' as a type' : ''}`
    return item.sameAs ? `${label}, as in ${item.sameAs}\n` : `${label}\n${print(item, true)}\n`
  })
  return `\n# ${specifier}\n\n${lines.join('')}`
}

/** @param {EntryPoint[]} surface */
function contentsOf(surface) {
  const rows = surface.map(({ specifier, items }) => {
    const functions = items.filter(
      ({ isExported, nodes }) => isExported && ts.isFunctionDeclaration(nodes[0]),
    )
    const names = functions.map(({ name }) => `\`${name}\``).join(', ')
    return `- [\`${specifier}\`](${pageOf(specifier)})${names && `: ${names}`}\n`
  })
  return `# API reference\n\n${NOTICE} The [guides](../README.md) explain how the parts are used.\nMembers that JavaScript can see but these pages leave out are internal, and may change.\n\n${rows.join('')}`
}

/** @param {EntryPoint} entry */
function referenceOf({ specifier, items }) {
  /** @param {Item} item */
  const section = (item) => {
    const body = item.sameAs
      ? `As in [\`${item.sameAs}\`](${pageOf(item.sameAs)}).`
      : `\`\`\`ts\n${print(item, false)}\n\`\`\``
    const remark = item.isTypeOnly ? 'Exported as a type only.\n\n' : ''
    return `\n### ${item.name}\n\n${remark}${body}\n`
  }
  /** @type {(title: string, isExported: boolean) => string} */
  const group = (title, isExported) => {
    const sections = items.filter((item) => item.isExported === isExported).map(section)
    return sections.length > 0 ? `\n## ${title}\n${sections.join('')}` : ''
  }
  return `# ${specifier}\n\n${NOTICE}\n${group('Exports', true)}${group('Types that they name, which are not exported', false)}`
}
