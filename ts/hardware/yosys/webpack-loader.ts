/**
 * A webpack loader for Yosys's script. That imports a module of Node's, though only under Node, and
 * a build for browsers would fail on it.
 */
export default function ignoreNodeImport(source: string): string {
  return source.replace('import("fs/promises")', 'import(/* webpackIgnore: true */ "fs/promises")')
}
