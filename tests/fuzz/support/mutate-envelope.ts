// Forges Cipherloom's own messages: it changes fields, then repairs lengths and checksums.
import { isAscii } from 'node:buffer'
import { resealed } from '../../support/tamper.js'
import { type Dice, type Learn, pick } from './campaign.js'
import {
  blindSplice,
  mutateText,
  REAL_NUMBERS,
  type Splice,
  spliced,
  WHOLE_NUMBERS,
} from './mutate-bytes.js'
import { type Field, type Layout, type Sequence, traceLayouts } from './trace-fields.js'

const START = Buffer.from('LOOM\x01\0', 'latin1')
const WIDTHS = { u8: 1, u16: 2, u32: 4 }
const MOST_GROWTH_BYTES = 2 ** 20

/** A message without an envelope is JSON. */
export const learnEnvelopes: Learn = async (run) =>
  (await traceLayouts(run)).map(
    (layout) => (bytes, dice) =>
      START.equals(bytes.subarray(0, START.length))
        ? forge(Buffer.from(bytes), layout, dice)
        : mutateText(bytes, dice),
  )

function forge(bytes: Buffer, { fields, sequences }: Layout, dice: Dice): Uint8Array {
  const envelopes = findEnvelopes(bytes)
  // The envelopes' own fields would take most of a small object's mutants, to be refused at once.
  const isInner = ({ at }: Field) =>
    envelopes.every(
      ({ start, end }) => at < start || at >= end || (at >= start + 12 && at < end - 4),
    )
  const inner = fields.filter(isInner)
  const way = dice(10)
  if (way < 6 && inner.length > 0) {
    for (let count = pick(dice, [1, 1, 1, 2, 3]); count > 0; count--)
      changeField(bytes, pick(dice, inner), dice)
    return repaired(bytes, envelopes)
  }
  const splice =
    way < 8 && sequences.length > 0
      ? resize(bytes, pick(dice, sequences), dice)
      : blindSplice(bytes.subarray(0, -4), dice)
  const growth = splice.inserted.length - splice.removed
  const holds = (start: number, end: number) =>
    start <= splice.at && splice.at + splice.removed <= end
  for (const { at, end, isBlock } of sequences)
    if (isBlock && holds(at + 4, end)) bytes.writeUInt32LE(end - at - 4 + growth, at)
  const around = envelopes.filter(({ start, end }) => holds(start, end - 4))
  return repaired(
    spliced(bytes, splice),
    around.map(({ start, end }) => ({ start, end: end + growth })),
  )
}

function changeField(bytes: Buffer, { at, type }: Field, dice: Dice): void {
  if (type === 'f64') {
    const old = bytes.readDoubleLE(at)
    const near = pick(dice, [
      -old,
      old + 1,
      old - 1,
      old * 2,
      old / 2,
      old * 2 ** 20,
      old / 2 ** 20,
    ])
    bytes.writeDoubleLE(pick(dice, [near, pick(dice, REAL_NUMBERS)]), at)
    return
  }
  const width = WIDTHS[type]
  const old = bytes.readUIntLE(at, width)
  const near = pick(dice, [old + 1, old - 1, old * 2, old >>> 1])
  const value = pick(dice, [near, pick(dice, WHOLE_NUMBERS)])
  bytes.writeUIntLE((value >>> 0) % 256 ** width, at, width)
}

/** Empties a sequence, drops or repeats its last item, or edits it as text. It sets the count too. */
function resize(bytes: Buffer, { at, end, lastItemBytes, isBlock }: Sequence, dice: Dice): Splice {
  const [count, items] = [bytes.readUInt32LE(at), bytes.subarray(at + 4, end)]
  if (isBlock && isAscii(items))
    return { at: at + 4, removed: items.length, inserted: mutateText(items, dice) }
  const most = Math.ceil(MOST_GROWTH_BYTES / lastItemBytes)
  const added = Math.max(-count, Math.min(pick(dice, [-count, -1, 1, 1, 10, 60, 1000]), most))
  bytes.writeUInt32LE(count + added, at)
  const removed = added === -count ? items.length : added < 0 ? lastItemBytes : 0
  const copies = Array(Math.max(0, added)).fill(bytes.subarray(end - lastItemBytes, end))
  return { at: end - removed, removed, inserted: Buffer.concat(copies) }
}

/** Inner ones come first. One either follows its length, or fills the rest of the outermost. */
function findEnvelopes(bytes: Buffer): { start: number; end: number }[] {
  const found = [{ start: 0, end: bytes.length }]
  for (let start = bytes.indexOf(START, 4); start > 0; start = bytes.indexOf(START, start + 1)) {
    const end = [start + bytes.readUInt32LE(start - 4), bytes.length - 4].find((each) => {
      const part = bytes.subarray(start, each)
      return each < bytes.length && part.length >= 16 && part.equals(resealed(part, () => {}))
    })
    if (end) found.unshift({ start, end })
  }
  return found
}

function repaired(bytes: Buffer, envelopes: readonly { start: number; end: number }[]): Buffer {
  for (const { start, end } of envelopes)
    bytes.set(
      resealed(bytes.subarray(start, end), () => {}),
      start,
    )
  return bytes
}
