// Turns Yosys's log into warnings and errors.
import { unsupported, VerilogError } from '../errors.js'
import { PARAMETER_FILE, PARAMETER_MODULE } from './elaborate.js'
import type { Source } from './source.js'

const PLACE = /[\w.+-]+\.\w+:\d+/
/** Yosys sees a loop in a vector that feeds its own higher bits, and warns of any `?` in a pattern. */
const NEEDLESS = /found logic loop|limited support for tri-state/
const DERIVED_MODULE = /\$paramod(?:\$[\da-f]+)?\\([\w$]+)(?:\\[\w$]+=\w*'[01xz]+)*/g

export function warningsOf(lines: readonly string[]): string[] {
  const warnings = lines.filter((line) => /^(\S+:\d\S*: )?Warning: /.test(line))
  return [...new Set(warnings.filter((line) => !NEEDLESS.test(line)).map(tidy))]
}

/** Yosys makes a new wire of a misspelt name, a path into another module, and even of `$random`. */
export function checkNames(warnings: readonly string[]): void {
  const undriven = new Set(
    warnings.flatMap((text) => /^Wire [^.]+\.(\S+) .*has no driver/.exec(text)?.[1] ?? []),
  )
  for (const warning of warnings) {
    const name = /Identifier `(.+)' is implicitly declared/.exec(warning)?.[1]
    if (name === undefined || !undriven.has(name)) continue
    if (name.includes('$')) throw unsupported(`${name} is not supported.`, warning)
    const advice = name.includes('.') ? ' Reach into another module through its ports.' : ''
    throw new VerilogError('INVALID_FILE', `${name} is not declared.${advice}`, warning)
  }
}

export function firstError(lines: readonly string[], { files }: Source): VerilogError {
  const at = lines.findIndex((text) => /^(\S+: )?ERROR: /.test(text))
  const [, place, text = 'Yosys failed.'] = /^(?:(\S+): )?ERROR: (.*)/.exec(lines[at] ?? '') ?? []
  const message = tidy(text)
  if (place?.startsWith(PARAMETER_FILE) || message.includes(PARAMETER_MODULE)) {
    const top = /^Module `(.+?)' referenced.* not part/.exec(message)?.[1]
    const name = /(?:parameter named|defparam) ['`](.+)['`]/.exec(message)?.[1]
    if (top) return new VerilogError('INVALID_FILE', `Module \`${top}' not found!`)
    if (name) return new VerilogError('INVALID_FILE', `The top module has no parameter ${name}.`)
    // Yosys takes the override of a localparam for a defparam.
    const reason = message.includes('defparam')
      ? 'Only a parameter can be set, not a localparam.'
      : message
    return new VerilogError('INVALID_FILE', reason)
  }
  if (place && /unexpected (end of file|\$end)/.test(message)) return earlyEnd(place, files)
  const always = message.includes('this signal') ? lines.findLast((line) => PLACE.test(line)) : ''
  const found = place ?? PLACE.exec(`${message} ${always}`)?.[0] ?? placeOfName(message, files)
  const advice = /^Can ?(no|')t open (include )?file/.test(message)
    ? ' Give it with the others.'
    : ''
  return new VerilogError('INVALID_FILE', message + advice, found)
}

/** Yosys has left the file by then, and says line 1. */
function earlyEnd(place: string, files: Source['files']): VerilogError {
  const [file] = place.split(':')
  const lastLine = files[file]?.trimEnd().split('\n').length
  const message = 'syntax error, unexpected end of file. Is an endmodule missing?'
  return new VerilogError('INVALID_FILE', message, `${file}:${lastLine}`)
}

/** Where Yosys gives no line for a missing module, port or file, it is the first with that name. */
function placeOfName(message: string, files: Source['files']): string | undefined {
  const name = (/(?:port named|include file) ['`](.+)'/.exec(message) ??
    /^Module `(.+?)' referenced/.exec(message))?.[1]
  if (name === undefined) return undefined
  const wanted = message.includes('port named') ? `.${name}` : name
  for (const [file, text] of Object.entries(files)) {
    const at = text.split('\n').findIndex((line) => {
      const [code] = line.split('//')
      return code.split(/[\s"#(),;]/).includes(wanted)
    })
    if (at >= 0) return `${file}:${at + 1}`
  }
  return undefined
}

/** Yosys puts a backslash before each name from the source, and a module's parameters around it. */
function tidy(message: string): string {
  return message
    .replace('Warning: ', '')
    .replace(DERIVED_MODULE, '$1')
    .replace(/\\(?=[\w$])/g, '')
    .replace(/:$/, '.')
}
