// What an interactive service tells its clients. docs/two-party.md has the bytes.
import { type ByteReader, type ByteWriter, textOf, utf8 } from '../../../runtime/bytes.js'
import type { Axis } from '../../../runtime/convolution.js'
import type { Core } from '../../../runtime/core.js'
import { sizeOf } from '../../../runtime/shape.js'
import { seal, unseal } from '../../../runtime/wire.js'
import { ID_BYTES } from '../../evaluation/messages.js'
import { type OutputCoding, readOutput, readShape, writeOutput } from '../manifest.js'
import type { LayerTraffic, Range } from '../types.js'
import { MOST_STEPS, type Network, type Step } from './network.js'
import { type Schedule, scheduleOf } from './schedule.js'

const KINDS = ['linear', 'mix', 'narrow', 'maximum', 'limit', 'square'] as const
const METHODS = ['coefficients', 'ensei', 'gazelle'] as const
const MOST_NAME_BYTES = 256

export interface Terms {
  readonly serviceId: Uint8Array
  readonly network: Network
  /** A value x enters as round(x * scale), after `normalize` if there are `ranges`. */
  readonly input: {
    readonly shape: readonly number[]
    readonly range: Range
    readonly ranges?: readonly Range[]
    readonly scale: number
  }
  readonly output: OutputCoding
  /** These two are only reported. They come from a rehearsal when the service is built. */
  readonly keyBytes: number
  readonly traffic: readonly LayerTraffic[]
}

export interface Manifest extends Terms {
  readonly schedule: Schedule
}

export function writeManifest(
  core: Core,
  { serviceId, network, input, output, keyBytes, traffic }: Terms,
): Uint8Array {
  return seal(core, 'interactive manifest', serviceId, (body) => {
    body
      .i32Array(Int32Array.from(input.shape))
      .f64(input.range[0])
      .f64(input.range[1])
      .f64(input.scale)
      .u8(network.input.bits)
      .f64Array(Float64Array.from(input.ranges?.flat() ?? []))
    writeOutput(body, output)
    body.list(network.steps, (step) => writeStep(body, step)).u32(keyBytes)
    body.list(traffic, (layer) =>
      writeName(body, layer.name).f64(layer.uploadBytes).f64(layer.downloadBytes).u32(layer.rounds),
    )
  })
}

export function readManifest(core: Core, bytes: Uint8Array): Manifest {
  const envelope = unseal(core, bytes, 'interactive manifest')
  const body: ByteReader = envelope.body
  const input = {
    shape: readShape(body),
    range: [body.f64(), body.f64()] as const,
    scale: body.f64(),
  }
  const inputBits = body.u8()
  const ends = body.f64Array()
  body.expect(
    ends.length === 0 || ends.length === 2 * sizeOf(input.shape),
    "its ranges don't fit its input",
  )
  const ranges = Array.from(
    { length: ends.length / 2 },
    (_, at): Range => [ends[2 * at], ends[2 * at + 1]],
  )
  const output = readOutput(body)
  const network = {
    input: { size: sizeOf(input.shape), bits: inputBits },
    steps: readFew(body, () => readStep(body)),
  }
  const keyBytes = body.u32()
  const traffic = readFew(body, () => ({
    name: readName(body),
    uploadBytes: body.f64(),
    downloadBytes: body.f64(),
    rounds: body.u32(),
  }))
  body.end()
  const schedule = scheduleOf(network)
  const largest = ranges.length > 0 ? 1 : Math.max(...input.range.map(Math.abs))
  body.expect(
    envelope.identity.length === ID_BYTES &&
      [input.range, ...ranges].every(
        ([least, most]) => least <= most && Number.isFinite(most - least),
      ) &&
      // With room for an end of the range that a float32 has rounded outwards.
      input.scale > 0 &&
      Math.round(largest * (1 + 2 ** -23) * input.scale) < 2 ** (inputBits - 1) &&
      traffic.every((layer) =>
        [layer.uploadBytes, layer.downloadBytes].every(
          (bytes) => Number.isSafeInteger(bytes) && bytes >= 0,
        ),
      ) &&
      sizeOf(output.shape) === schedule.formats.at(-1)?.size,
    "its input or output doesn't fit its network",
  )
  return {
    serviceId: envelope.identity.slice(),
    network,
    input: { ...input, ...(ranges.length > 0 && { ranges }) },
    output,
    keyBytes,
    traffic,
    schedule,
  }
}

function writeStep(body: ByteWriter, step: Step): void {
  writeName(body, step.name).u8(KINDS.indexOf(step.kind)).i32Array(Int32Array.from(step.sources))
  if (step.kind === 'linear') {
    const { inputChannels, outputChannels, groups, rows, columns } = step.shape
    body.u32(inputChannels).u32(outputChannels).u32(groups)
    for (const { inputs, outputs, kernel, stride, dilation, before } of [rows, columns])
      body.u32(inputs).u32(outputs).u32(kernel).u32(stride).u32(dilation).u32(before)
    body.u8(step.gainBits).u8(METHODS.indexOf(step.method))
  } else if (step.kind === 'mix') {
    body
      .i32Array(step.mixture.rowStarts)
      .i32Array(step.mixture.columns)
      .i32Array(step.mixture.factors)
  } else if (step.kind === 'narrow') body.u8(step.shift).u8(step.bits).u8(Number(step.rectifies))
  else if (step.kind === 'maximum') body.i32Array(step.windows).u32(step.length)
  else if (step.kind === 'limit') body.u8(Number(step.wanted === 'greater'))
}

function readStep(body: ByteReader): Step {
  const [name, kind, sources] = [readName(body), readChoice(body, KINDS), [...body.i32Array()]]
  const axis = (): Axis => ({
    inputs: body.u32(),
    outputs: body.u32(),
    kernel: body.u32(),
    stride: body.u32(),
    dilation: body.u32(),
    before: body.u32(),
  })
  switch (kind) {
    case 'linear': {
      const shape = {
        inputChannels: body.u32(),
        outputChannels: body.u32(),
        groups: body.u32(),
        rows: axis(),
        columns: axis(),
      }
      return { name, sources, kind, shape, gainBits: body.u8(), method: readChoice(body, METHODS) }
    }
    case 'mix':
      return {
        name,
        sources,
        kind,
        mixture: { rowStarts: body.i32Array(), columns: body.i32Array(), factors: body.i32Array() },
      }
    case 'narrow':
      return { name, sources, kind, shift: body.u8(), bits: body.u8(), rectifies: body.u8() > 0 }
    case 'maximum':
      return { name, sources, kind, windows: body.i32Array(), length: body.u32() }
    case 'limit':
      return { name, sources, kind, wanted: body.u8() > 0 ? 'greater' : 'lesser' }
    case 'square':
      return { name, sources, kind }
  }
}

function writeName(body: ByteWriter, name: string): ByteWriter {
  return body.block(utf8(name).subarray(0, MOST_NAME_BYTES))
}

function readName(body: ByteReader): string {
  return textOf(body.block().subarray(0, MOST_NAME_BYTES))
}

function readChoice<Choice>(body: ByteReader, choices: readonly Choice[]): Choice {
  const choice = choices[body.u8()]
  body.expect(choice !== undefined, 'it has a step that this version lacks')
  return choice
}

function readFew<Item>(body: ByteReader, read: () => Item): Item[] {
  return body.list((at) => {
    body.expect(at <= MOST_STEPS, 'it has too many steps')
    return read()
  })
}
