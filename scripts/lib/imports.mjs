import { posix } from 'node:path'
import ts from 'typescript'

/**
 * @typedef {object} Import
 * @property {string} specifier as written
 * @property {string | undefined} file the file in the checkout; undefined for a package
 * @property {boolean} eager false if the import is of types only, or dynamic
 */

/**
 * What a TypeScript module imports or a C++ file includes.
 * @param {string} file
 * @param {ReadonlyMap<string, string>} sources the text of every file, by path
 * @returns {Import[]}
 */
export function findImports(file, sources) {
  const text = sources.get(file) ?? ''
  if (!file.startsWith('cpp/')) return moduleImports(file, text)
  const includes = [...text.matchAll(/^\s*#\s*include\s*(["<])(.+?)[">]/gm)]
  return includes.map(([, quote, specifier]) => {
    const beside = posix.join(posix.dirname(file), specifier)
    const found = [beside, posix.join('cpp', specifier)].find((path) => sources.has(path))
    return { specifier, file: found ?? (quote === '"' ? beside : undefined), eager: true }
  })
}

/**
 * @param {string} file
 * @param {string} text
 */
function moduleImports(file, text) {
  /** @type {Import[]} */
  const imports = []
  /**
   * @param {ts.Node | undefined} node
   * @param {boolean} eager
   */
  const add = (node, eager) => {
    if (!node || !ts.isStringLiteralLike(node)) return
    const path = posix.join(posix.dirname(file), node.text).replace(/\.js$/, '.ts')
    imports.push({ specifier: node.text, file: /^[./]/.test(node.text) ? path : undefined, eager })
  }
  /** @param {ts.Node} node */
  const visit = (node) => {
    // `import { type A }` still loads the module; only `import type { A }` is erased.
    if (ts.isImportDeclaration(node)) add(node.moduleSpecifier, !node.importClause?.isTypeOnly)
    if (ts.isExportDeclaration(node)) add(node.moduleSpecifier, !node.isTypeOnly)
    if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument)) {
      add(node.argument.literal, false)
    }
    if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword) {
      add(node.arguments[0], false)
    }
    ts.forEachChild(node, visit)
  }
  visit(ts.createSourceFile(file, text, ts.ScriptTarget.Latest))
  return imports
}
