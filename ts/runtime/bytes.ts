import { CipherloomError } from './errors.js'

/** Builds a little-endian byte string. Byte arrays are copied once, by `finish`. */
export class ByteWriter {
  readonly #parts: Uint8Array[] = []
  #length = 0

  get length(): number {
    return this.#length
  }

  bytes(bytes: Uint8Array): this {
    this.#parts.push(bytes)
    this.#length += bytes.length
    return this
  }

  u8(value: number): this {
    return this.bytes(Uint8Array.of(value))
  }

  u16(value: number): this {
    return this.#raw(Uint16Array.of(value))
  }

  u32(value: number): this {
    return this.#raw(Uint32Array.of(value))
  }

  f64(value: number): this {
    return this.#raw(Float64Array.of(value))
  }

  /** This and the next methods write a 32-bit count before the elements. */
  i32Array(values: Int32Array): this {
    return this.u32(values.length).#raw(values)
  }

  f64Array(values: Float64Array): this {
    return this.u32(values.length).#raw(values)
  }

  block(bytes: Uint8Array): this {
    return this.u32(bytes.length).bytes(bytes)
  }

  list<Item>(items: readonly Item[], write: (item: Item) => void): this {
    this.u32(items.length)
    for (const item of items) write(item)
    return this
  }

  finish(): Uint8Array {
    return joinBytes(this.#parts)
  }

  #raw(values: ArrayBufferView): this {
    return this.bytes(rawBytes(values))
  }
}

/** Reads what ByteWriter wrote. Nothing is allocated for a count that the bytes can't back. */
export class ByteReader {
  readonly #bytes: Uint8Array
  readonly #view: DataView
  readonly #subject: string
  #offset = 0

  /** `subject` names the object in errors. */
  constructor(bytes: Uint8Array, subject: string) {
    this.#bytes = bytes
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength)
    this.#subject = subject
  }

  /** Refuses the object unless the condition holds. */
  expect(condition: boolean, problem: string): asserts condition {
    if (!condition) throw damaged(this.#subject, problem)
  }

  /** A view of the source. */
  view(length: number): Uint8Array {
    return this.#bytes.subarray(this.#advance(length), this.#offset)
  }

  /** A copy, which later changes to the source don't reach. */
  copy(length: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.view(length))
  }

  u8(): number {
    return this.#view.getUint8(this.#advance(1))
  }

  u16(): number {
    return this.#view.getUint16(this.#advance(2), true)
  }

  u32(): number {
    return this.#view.getUint32(this.#advance(4), true)
  }

  f64(): number {
    return this.#view.getFloat64(this.#advance(8), true)
  }

  i32Array(): Int32Array {
    return new Int32Array(this.copy(4 * this.u32()).buffer)
  }

  f64Array(): Float64Array {
    return new Float64Array(this.copy(8 * this.u32()).buffer)
  }

  block(): Uint8Array {
    return this.view(this.u32())
  }

  /** Each item must take at least one byte. */
  list<Item>(read: (index: number) => Item): Item[] {
    const items: Item[] = []
    for (let count = this.u32(); items.length < count; ) items.push(read(items.length))
    return items
  }

  end(): void {
    this.expect(this.#offset === this.#bytes.length, 'it has bytes after its end')
  }

  #advance(length: number): number {
    this.expect(length <= this.#bytes.length - this.#offset, 'it ends too early')
    this.#offset += length
    return this.#offset - length
  }
}

export function damaged(subject: string, problem: string): CipherloomError {
  return new CipherloomError(
    'DAMAGED_DATA',
    `Can't read the ${subject}: ${problem}. Check that the bytes were stored and sent whole, as binary.`,
  )
}

/** A view. Typed arrays are little-endian wherever WebAssembly SIMD runs. */
export function rawBytes({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength)
}

export function joinBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0))
  let offset = 0
  for (const part of parts) {
    joined.set(part, offset)
    offset += part.length
  }
  return joined
}

/** For public values only: it stops at the first difference. */
export function equalArrays(left: ArrayLike<number>, right: ArrayLike<number>): boolean {
  if (left.length !== right.length) return false
  for (let i = 0; i < left.length; i++) if (left[i] !== right[i]) return false
  return true
}

export const utf8 = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text)

/** Keeps a byte-order mark, so that it undoes `utf8`. */
export const textOf = (bytes: Uint8Array): string =>
  new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes)
