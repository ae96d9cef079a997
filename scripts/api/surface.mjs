// What a user's program can reach: each entry point's exports, and the types that those name.
import { join, resolve } from 'node:path'
import ts from 'typescript'
import { readIfPresent, root } from '../lib/files.mjs'

/**
 * @typedef {object} Item
 * @property {string} name
 * @property {boolean} isExported by this entry point; otherwise only its shape is public
 * @property {boolean} isTypeOnly a class that is exported without its constructor
 * @property {ts.Node[]} nodes several for an overloaded function
 * @property {string} [sameAs] an earlier entry point that shows it in full
 */
/** @typedef {{ specifier: string, items: Item[] }} EntryPoint */

/**
 * From the built declarations, so it needs dist/ to be up to date.
 * @returns {EntryPoint[]}
 */
export function readSurface() {
  /** @type {Record<string, { types?: string }>} */
  const exported = JSON.parse(String(readIfPresent('package.json'))).exports
  const files = Object.entries(exported).flatMap(([path, { types }]) =>
    types ? [{ specifier: `cipherloom${path.slice(1)}`, file: join(root, types) }] : [],
  )
  const options = { module: ts.ModuleKind.NodeNext, types: [], noLib: true }
  const program = ts.createProgram(
    files.map(({ file }) => file),
    options,
  )
  const checker = program.getTypeChecker()
  /** @type {Map<ts.Symbol, string>} */
  const shownIn = new Map()
  return files.map(({ specifier, file }) => {
    const module = checker.getSymbolAtLocation(/** @type {ts.Node} */ (program.getSourceFile(file)))
    const exports = checker.getExportsOfModule(/** @type {ts.Symbol} */ (module))
    const names = new Map(exports.map((symbol) => [targetOf(checker, symbol), symbol.name]))
    const typesOnly = new Set(
      exports.filter((symbol) => isTypeOnly(checker, symbol)).map(({ name }) => name),
    )
    const reached = new Set(names.keys())
    /** @type {Item[]} */
    const items = []
    // The set grows while it is walked.
    for (const symbol of reached) {
      const nodes = ownDeclarations(symbol)
      const sameAs = shownIn.get(symbol)
      if (nodes.length === 0) continue
      items.push({
        name: names.get(symbol) ?? symbol.name,
        isExported: names.has(symbol),
        isTypeOnly: typesOnly.has(names.get(symbol) ?? '') && ts.isClassDeclaration(nodes[0]),
        nodes,
        sameAs,
      })
      if (sameAs) continue
      shownIn.set(symbol, specifier)
      for (const node of nodes) for (const each of namedBy(checker, node)) reached.add(each)
    }
    return { specifier, items: items.sort(inReadingOrder) }
  })
}

/** @type {(checker: ts.TypeChecker, symbol: ts.Symbol) => ts.Symbol} */
const targetOf = (checker, symbol) =>
  symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol

/** @type {(checker: ts.TypeChecker, symbol: ts.Symbol) => boolean} */
function isTypeOnly(checker, symbol) {
  if (!(symbol.flags & ts.SymbolFlags.Alias)) return false
  if (symbol.declarations?.some(ts.isTypeOnlyImportOrExportDeclaration)) return true
  const next = checker.getImmediateAliasedSymbol(symbol)
  return next !== undefined && isTypeOnly(checker, next)
}

/** @param {ts.Symbol} symbol */
function ownDeclarations({ declarations = [] }) {
  return declarations
    .filter((node) => resolve(node.getSourceFile().fileName).startsWith(join(root, 'dist')))
    .map((node) => (ts.isVariableDeclaration(node) ? node.parent.parent : node))
    .filter((node) => ts.isSourceFile(node.parent))
}

/** @type {(checker: ts.TypeChecker, node: ts.Node) => ts.Symbol[]} */
function namedBy(checker, node) {
  const symbol = ts.isIdentifier(node) ? checker.getSymbolAtLocation(node) : undefined
  const symbols = symbol ? [targetOf(checker, symbol)] : []
  node.forEachChild((child) => void symbols.push(...namedBy(checker, child)))
  return symbols
}

/** @type {(x: Item, y: Item) => number} */
function inReadingOrder(x, y) {
  /** @param {Item} item */
  const rank = ({ isExported, nodes: [node] }) => {
    if (!isExported) return 2
    return ts.isFunctionDeclaration(node) || ts.isVariableStatement(node) ? 0 : 1
  }
  return rank(x) - rank(y) || x.name.localeCompare(y.name, 'en')
}
