import { BinaryReader, BinaryWriter, WireType } from '@bufbuild/protobuf/wire'
import { CipherloomError } from '../../runtime/errors.js'
import { damagedFile, tooLarge } from './failures.js'
import { MAX_LIST_LENGTH } from './limits.js'

const SCALARS = {
  int64: { wireType: WireType.Varint, read: (reader: BinaryReader) => Number(reader.int64()) },
  uint64: { wireType: WireType.Varint, read: (reader: BinaryReader) => Number(reader.uint64()) },
  float: { wireType: WireType.Bit32, read: (reader: BinaryReader) => reader.float() },
  double: { wireType: WireType.Bit64, read: (reader: BinaryReader) => reader.double() },
}

export type ScalarKind = keyof typeof SCALARS

const utf8 = new TextDecoder()

/**
 * A protobuf message whose fields are read by number, on demand. Nothing is copied or allocated
 * for a field that isn't asked for, so sizes can be checked first.
 */
export class Message {
  constructor(private readonly encoded: Uint8Array) {}

  bytes(field: number): Uint8Array | undefined {
    return this.chunks(field).at(-1)
  }

  string(field: number): string {
    return this.strings(field).at(-1) ?? ''
  }

  strings(field: number, limit = MAX_LIST_LENGTH): string[] {
    return this.chunks(field, limit).map((chunk) => utf8.decode(chunk))
  }

  message(field: number): Message | undefined {
    return this.messages(field).at(-1)
  }

  messages(field: number): Message[] {
    return this.chunks(field).map((chunk) => new Message(chunk))
  }

  number(field: number, kind: ScalarKind = 'int64'): number | undefined {
    return this.numbers(field, kind).at(-1)
  }

  numbers(field: number, kind: ScalarKind = 'int64', limit = MAX_LIST_LENGTH): number[] {
    const values: number[] = []
    this.forEachNumber(field, kind, (value) => append(values, value, limit))
    return values
  }

  /** Visits a repeated number field, which a writer may have packed or not. */
  forEachNumber(field: number, kind: ScalarKind, visit: (value: number) => void): void {
    const scalar = SCALARS[kind]
    this.scan(field, (reader, wireType) => {
      if (wireType === scalar.wireType) return visit(scalar.read(reader))
      if (wireType !== WireType.LengthDelimited) throw damagedFile()
      const packed = new BinaryReader(reader.bytes())
      while (packed.pos < packed.len) visit(scalar.read(packed))
    })
  }

  /** A copy in which each message or string of one field is changed. */
  rewrite(field: number, change: (chunk: Uint8Array) => Uint8Array): Uint8Array {
    const writer = new BinaryWriter()
    let [copied, count] = [0, 0]
    this.scan(field, (reader, wireType) => {
      if (wireType !== WireType.LengthDelimited || ++count > MAX_LIST_LENGTH) throw damagedFile()
      writer.raw(this.encoded.subarray(copied, reader.pos)).bytes(change(reader.bytes()))
      copied = reader.pos
    })
    return writer.raw(this.encoded.subarray(copied)).finish()
  }

  private chunks(field: number, limit = MAX_LIST_LENGTH): Uint8Array[] {
    const chunks: Uint8Array[] = []
    this.scan(field, (reader, wireType) => {
      if (wireType !== WireType.LengthDelimited) throw damagedFile()
      append(chunks, reader.bytes(), limit)
    })
    return chunks
  }

  private scan(field: number, read: (reader: BinaryReader, wireType: WireType) => void): void {
    const reader = new BinaryReader(this.encoded)
    try {
      while (reader.pos < reader.len) {
        const [found, wireType] = reader.tag()
        if (found === field) read(reader, wireType)
        else reader.skip(wireType, found)
      }
    } catch (error) {
      throw error instanceof CipherloomError ? error : damagedFile(error)
    }
  }
}

function append<Item>(list: Item[], item: Item, limit: number): void {
  if (list.push(item) > limit) {
    throw tooLarge(
      `The model has more than ${limit} nodes, initializers or items in one list. ` +
        'Use a smaller model.',
    )
  }
}
