// Finds a message's fields by watching its real reader, so no format is described twice.
import { ByteReader } from '../../../dist/runtime/bytes.js'

export interface Field {
  readonly at: number
  readonly type: 'u8' | 'u16' | 'u32' | 'f64'
}

/** A count at `at`, and then that many items up to `end`. */
export interface Sequence {
  readonly at: number
  readonly end: number
  readonly lastItemBytes: number
  readonly isBlock: boolean
}

export interface Layout {
  readonly fields: Field[]
  readonly sequences: Sequence[]
}

const SCALARS = ['u8', 'u16', 'u32', 'f64'] as const
const ITEM_BYTES = { block: 1, i32Array: 4, f64Array: 8, list: 0 }

/** The layout of each message that `run` gives, as far as it was read in this thread. */
export async function traceLayouts(run: () => Promise<Uint8Array[]>): Promise<Layout[]> {
  const seen = new Map<ArrayBufferLike, Layout & { bytes: Buffer }>()
  const offsetOf = (reader: ByteReader): number => reader.view(0).byteOffset
  const layoutOf = (reader: ByteReader): Layout => {
    const { buffer } = reader.view(0)
    // A copy, because readers wipe secrets.
    if (!seen.has(buffer))
      seen.set(buffer, { fields: [], sequences: [], bytes: Buffer.from(buffer.slice(0)) })
    return seen.get(buffer)
  }
  const { prototype } = ByteReader
  const original = Object.getOwnPropertyDescriptors(prototype)
  for (const type of SCALARS) {
    prototype[type] = function () {
      layoutOf(this).fields.push({ at: offsetOf(this), type })
      return original[type].value.call(this)
    }
  }
  for (const [name, itemBytes] of Object.entries(ITEM_BYTES)) {
    prototype[name] = function (read?: (index: number) => unknown) {
      const [{ fields, sequences }, at] = [layoutOf(this), offsetOf(this)]
      let lastItem = at + 4
      const items = original[name].value.call(this, (index: number) => {
        lastItem = offsetOf(this)
        return read(index)
      })
      const end = offsetOf(this)
      const lastItemBytes = items.length && (itemBytes || end - lastItem)
      sequences.push({ at, end, lastItemBytes, isBlock: name === 'block' })
      // Of a long array, the first few and the last stand for all.
      for (let i = 0; itemBytes > 1 && i < items.length; i++) {
        if (i < 4 || i === items.length - 1)
          fields.push({ at: at + 4 + i * itemBytes, type: itemBytes === 4 ? 'u32' : 'f64' })
      }
      return items
    }
  }
  const messages = await run().finally(() => Object.defineProperties(prototype, original))
  return messages.map((message) => {
    const [fields, sequences] = [new Map<number, Field>(), new Map<number, Sequence>()]
    const whole = Buffer.from(message)
    for (const { bytes, ...layout } of seen.values()) {
      // Readers copy nested objects, so a buffer may be any part of the message.
      const shift = whole.indexOf(bytes)
      if (shift < 0) continue
      for (const field of layout.fields)
        fields.set(field.at + shift, { ...field, at: field.at + shift })
      for (const each of layout.sequences)
        sequences.set(each.at + shift, { ...each, at: each.at + shift, end: each.end + shift })
    }
    return { fields: [...fields.values()], sequences: [...sequences.values()] }
  })
}
