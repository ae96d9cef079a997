// Value change dumps, as in IEEE 1364, section 18.

export interface Trace {
  /** A path from the top module. */
  readonly name: string
  readonly width: number
  /** With the clock low, then high, for each cycle. */
  readonly samples: readonly bigint[]
}

const HALF_CYCLE_NS = 5
/** Identifiers are made of the printable ASCII characters. */
const [FIRST_CHARACTER, CHARACTERS] = [33, 94]

export function writeVcd(top: string, traces: readonly Trace[]): string {
  const codes = traces.map((_, at) => codeOf(at))
  const variables = traces.map(({ name, width }, at) => ({
    path: [top, ...name.replace(/\s/g, '_').split('.')],
    declaration: `wire ${width} ${codes[at]}`,
  }))
  const lines = ['$timescale 1 ns $end', ...declare(variables), '$enddefinitions $end']
  const length = traces[0]?.samples.length ?? 0
  for (let time = 0; time < length; time++) {
    const changes = traces.flatMap(({ width, samples }, at) => {
      if (samples[time] === samples[time - 1]) return []
      return width === 1
        ? `${samples[time]}${codes[at]}`
        : `b${samples[time].toString(2)} ${codes[at]}`
    })
    const text = changes.join('\n')
    if (text) lines.push(`#${time * HALF_CYCLE_NS}`, time === 0 ? `$dumpvars\n${text}\n$end` : text)
  }
  return `${lines.join('\n')}\n#${length * HALF_CYCLE_NS}\n`
}

function declare(variables: readonly { path: readonly string[]; declaration: string }[]): string[] {
  const lines: string[] = []
  const scopes = new Map<string, { path: string[]; declaration: string }[]>()
  for (const {
    path: [name, ...rest],
    declaration,
  } of variables) {
    if (rest.length === 0) lines.push(`$var ${declaration} ${name} $end`)
    else if (scopes.has(name)) scopes.get(name)?.push({ path: rest, declaration })
    else scopes.set(name, [{ path: rest, declaration }])
  }
  const inner = [...scopes].map(([name, members]) => [
    `$scope module ${name} $end`,
    ...declare(members),
    '$upscope $end',
  ])
  return [...lines, ...inner.flat()]
}

function codeOf(index: number): string {
  const last = String.fromCharCode(FIRST_CHARACTER + (index % CHARACTERS))
  return index < CHARACTERS ? last : codeOf(Math.floor(index / CHARACTERS)) + last
}
