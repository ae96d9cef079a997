// What a program's server tells its clients.
import { type ByteReader, type ByteWriter, textOf, utf8 } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import { seal, unseal } from '../../runtime/wire.js'
import { type Contract, readContract, writeContract } from '../evaluation/contract.js'
import { MAX_BOUND, type NamedInput } from './input-types.js'
import type { OutputPlan, Scalar } from './types.js'

const FORMS = ['single', 'array', 'object'] as const
const TYPES = ['real', 'integer', 'bigint'] as const
export const MAX_NAME_LENGTH = 100
/** Of inputs, and of outputs. */
export const MAX_PORTS = 1024

export interface Signature {
  readonly inputs: readonly NamedInput[]
  readonly outputs: readonly OutputPlan[]
  /** How the traced function returned its outputs. */
  readonly form: (typeof FORMS)[number]
}

export interface Manifest extends Contract, Signature {}

export function writeManifest(core: Core, manifest: Manifest): Uint8Array {
  return seal(core, 'program manifest', manifest.serviceId, (body) => {
    const writePort = ({ name, type, length }: NamedInput | OutputPlan): ByteWriter =>
      writeText(body, name)
        .u8(TYPES.indexOf(type))
        .u32(length ?? 0)
    writeContract(body, manifest)
    body.list(manifest.inputs, (input) => {
      writePort(input)
      return writeText(writeText(body, String(input.min)), String(input.max))
    })
    body.list(manifest.outputs, (output) => writePort(output).f64(output.tolerance))
    body.u8(FORMS.indexOf(manifest.form))
  })
}

export function readManifest(core: Core, bytes: Uint8Array): Manifest {
  const envelope = unseal(core, bytes, 'program manifest')
  const contract = readContract(envelope)
  const body: ByteReader = envelope.body
  const readPort = (): Omit<OutputPlan, 'tolerance'> => {
    const port = { name: readText(body), type: TYPES[body.u8()], length: body.u32() || null }
    body.expect(port.type !== undefined, 'a type is unknown')
    return port
  }
  const inputs = body.list((): NamedInput => {
    const { name, type, length } = readPort()
    body.expect(type !== 'bigint', 'a type is unknown')
    return { name, type, length, min: readBound(body, type), max: readBound(body, type) }
  })
  const outputs = body.list(() => ({ ...readPort(), tolerance: body.f64() }))
  const form = FORMS[body.u8()]
  body.end()
  const holds = (ports: readonly (NamedInput | OutputPlan)[], size: number): boolean =>
    ports.length >= 1 &&
    ports.length <= MAX_PORTS &&
    ports.reduce((sum, { length }) => sum + (length ?? 1), 0) === size
  body.expect(
    form !== undefined &&
      holds(inputs, contract.inputSize) &&
      holds(outputs, contract.outputSize) &&
      outputs.every(({ type, tolerance }) =>
        type === 'real' ? tolerance > 0 && Number.isFinite(tolerance) : tolerance === 0,
      ),
    'its inputs or outputs are invalid',
  )
  return { ...contract, inputs, outputs, form }
}

function writeText(writer: ByteWriter, text: string): ByteWriter {
  return writer.block(utf8(text))
}

function readText(reader: ByteReader): string {
  const bytes = reader.block()
  reader.expect(bytes.length <= 3 * MAX_NAME_LENGTH, 'a name is too long')
  return textOf(bytes)
}

function readBound(reader: ByteReader, type: NamedInput['type']): Scalar {
  const text = readText(reader)
  const value = Number(text)
  reader.expect(
    Math.abs(value) <= MAX_BOUND && (type === 'real' || /^-?\d+$/.test(text)),
    'a range is invalid',
  )
  return type === 'real' || Number.isSafeInteger(value) ? value : BigInt(text)
}
