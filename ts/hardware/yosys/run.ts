// Runs Yosys, which sees only the files that it is given.
import { CipherloomError } from '../../runtime/errors.js'
import { checkDrivers } from './drivers.js'
import { DUMP_FILE, elaboration, readCommand } from './elaborate.js'
import { loadYosys } from './load.js'
import { checkNames, firstError, warningsOf } from './messages.js'
import { parseNetlist } from './netlist.js'
import { checkIdentifier, type Source } from './source.js'

export interface YosysRun {
  readonly log: string
  readonly warnings: string[]
  /** The last JSON that a command printed. */
  readonly result: string
}

/** Yosys only warns of these, and would go on with one driver. */
const FATAL_WARNINGS = 'multiple conflicting drivers|Drivers conflicting'

export async function runYosys(
  source: Source,
  commands: readonly string[],
  onStep?: (step: string) => void,
): Promise<YosysRun> {
  onStep?.('Loading Yosys')
  const top = source.top ?? (source.overrides.length > 0 ? await findTop(source) : undefined)
  const first = elaboration({ ...source, top })
  const script = [...first.commands, ...source.commands, ...commands]
  return execute({ ...source, files: first.files }, script, onStep)
}

async function findTop(source: Source): Promise<string> {
  const script = [readCommand(source.designs), 'hierarchy -auto-top', 'delete p:*', 'write_json']
  return checkIdentifier(parseNetlist((await execute(source, script)).result).topName, 'top')
}

async function execute(
  source: Source,
  script: readonly string[],
  onStep?: (step: string) => void,
): Promise<YosysRun> {
  const yosys = await loadYosys()
  const lines: string[] = []
  const collect = () =>
    lineReader((line) => {
      lines.push(line)
      const step = /^\d+(?:\.\d+)?\. Executing (?:\w+ pass \((.+)\)|([^:.]+))/.exec(line)
      const name = step?.[1] ?? step?.[2]
      if (name) onStep?.(name[0].toUpperCase() + name.slice(1))
    })
  const textOf = (file: unknown) =>
    typeof file === 'string' ? file : new TextDecoder().decode(file as Uint8Array | undefined)
  try {
    const written = await yosys.runYosys(
      ['-Q', '-T', '-e', FATAL_WARNINGS, '-p', script.join('; ')],
      source.files,
      {
        stdout: collect(),
        stderr: collect(),
        decodeASCII: false,
      },
    )
    checkDrivers(textOf(written?.[DUMP_FILE]))
    const warnings = warningsOf(lines)
    checkNames(warnings)
    // Results are printed, since writing a file takes Yosys's runtime quadratic time.
    const result = lines.splice(lines.lastIndexOf('{')).join('\n')
    return {
      log: lines.join('\n'),
      warnings,
      result: result.slice(0, result.lastIndexOf('\n}') + 2),
    }
  } catch (cause) {
    if (cause instanceof yosys.Exit) {
      // This names the wire and its line, which Yosys doesn't.
      checkDrivers(textOf(cause.files[DUMP_FILE]))
      throw firstError(lines, source)
    }
    if (!(cause instanceof WebAssembly.RuntimeError || cause instanceof RangeError)) throw cause
    throw new CipherloomError(
      'UNSUPPORTED_CIRCUIT',
      'Yosys stopped. The design may be too large, or a module may contain itself without end.',
      { cause },
    )
  }
}

function lineReader(onLine: (line: string) => void): (bytes: Uint8Array | null) => void {
  const decoder = new TextDecoder()
  let rest = ''
  return (bytes) => {
    if (!bytes) return
    const lines = (rest + decoder.decode(bytes, { stream: true })).split('\n')
    rest = lines.pop() ?? ''
    lines.forEach(onLine)
  }
}
