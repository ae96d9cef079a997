// Runs Yosys, which is an optional dependency of 38 MB. It sees only the files that it is given.
import { CipherloomError } from '../../runtime/errors.js'
import { VerilogError } from '../errors.js'
import type { Source } from './source.js'

export interface YosysRun {
  readonly log: string
  readonly warnings: string[]
  /** What the commands wrote to `RESULT_FILE`. */
  readonly result: string
}

export const RESULT_FILE = 'yosys-result'

/** Yosys only warns of these, and then picks one driver or leaves a memory empty. */
const FATAL_WARNINGS = 'multiple conflicting drivers|Drivers conflicting'

export async function runYosys(
  source: Source,
  commands: readonly string[],
  onProgress?: (step: string) => void,
): Promise<YosysRun> {
  onProgress?.('Loading Yosys')
  const yosys = await loadYosys()
  const lines: string[] = []
  const collect = () =>
    lineReader((line) => {
      lines.push(line)
      const step = /^\d+(?:\.\d+)?\. Executing (?:\w+ pass \((.+)\)|([^:.]+))/.exec(line)
      const name = step?.[1] ?? step?.[2]
      if (name) onProgress?.(name[0].toUpperCase() + name.slice(1))
    })
  const script = [...source.commands, ...commands].join('; ')
  try {
    const written = await yosys.runYosys(
      ['-Q', '-T', '-e', FATAL_WARNINGS, '-p', script],
      source.files,
      {
        stdout: collect(),
        stderr: collect(),
        decodeASCII: false,
      },
    )
    const result = new TextDecoder().decode(written?.[RESULT_FILE] as Uint8Array)
    const warnings = lines.filter((line) => /^(\S+:\d\S*: )?Warning: /.test(line)).map(tidy)
    return { log: lines.join('\n'), warnings: [...new Set(warnings)], result }
  } catch (cause) {
    if (cause instanceof yosys.Exit) throw firstError(lines)
    if (!(cause instanceof WebAssembly.RuntimeError || cause instanceof RangeError)) throw cause
    throw new CipherloomError(
      'UNSUPPORTED_CIRCUIT',
      'Yosys stopped. The design may be too large, or a module may contain itself without end.',
      { cause },
    )
  }
}

async function loadYosys(): Promise<typeof import('@yowasp/yosys')> {
  try {
    const yosys = await import('@yowasp/yosys')
    // Without arguments it only fetches its WebAssembly.
    await yosys.runYosys()
    return yosys
  } catch (cause) {
    throw new CipherloomError(
      'UNSUPPORTED_PLATFORM',
      'Yosys could not be loaded. Install it with: npm install @yowasp/yosys@0.55.944',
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

function firstError(lines: readonly string[]): VerilogError {
  const line = lines.find((text) => /^(\S+: )?ERROR: /.test(text)) ?? 'ERROR: Yosys failed.'
  const [, place, message] = /^(?:(\S+): )?ERROR: (.*)/.exec(line) ?? []
  return new VerilogError('INVALID_FILE', tidy(message), place ?? /[\w.+-]+:\d+/.exec(message)?.[0])
}

/** Yosys puts a backslash before each name from the source. */
function tidy(message: string): string {
  return message
    .replace('Warning: ', '')
    .replace(/\\(?=\w)/g, '')
    .replace(/:$/, '.')
}
