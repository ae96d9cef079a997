// Lets files refer to each other as they do on a disk, though all of ours are in one folder.
type Files = Readonly<Record<string, string>>

const QUOTED_PATH = /"[^"\n]*[\\/]([^"\\/\n]+)"/g
const INCLUDE = /^[ \t]*`include\s*"(.+?)"/gm

/** No line moves. */
export function resolveIncludes(given: Files, designs: readonly string[]): Files {
  const dropFolders = (text: string) =>
    text.replace(QUOTED_PATH, (path, name) => (Object.hasOwn(given, name) ? `"${name}"` : path))
  const files = Object.fromEntries(
    Object.entries(given).map(([name, text]) => [name, dropFolders(text)]),
  )
  const included = new Set(
    Object.values(files).flatMap((text) => Array.from(text.matchAll(INCLUDE), ([, name]) => name)),
  )
  // A design that is also included would define its modules twice.
  designs.forEach((name, at) => {
    if (!included.has(name) || !/\bendmodule\b/.test(files[name])) return
    const guard = `CIPHERLOOM_READ_${at}`
    files[name] = `\`ifndef ${guard} ${files[name].trimEnd()}\n\`define ${guard}\n\`endif\n`
  })
  return files
}
