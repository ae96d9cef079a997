import { equalArrays } from '../../runtime/bytes.js'
import type { Layout, Pattern } from './layout.js'

/**
 * The rows of a matrix, classed by the set of columns that they read. A convolution has one class
 * for each window, with a row for each output channel; a dense layer has a single class.
 */
export interface Supports {
  /** Classes are numbered as they first appear, which keeps an image's raster order. */
  readonly classOf: Int32Array
  readonly firstRow: readonly number[]
}

/** Offsets tried when a row is fitted to the stencil: enough for the corner of a 15 x 15 window. */
const MAX_ALIGNMENTS = 128

function columnsOf(pattern: Pattern, row: number): Int32Array {
  return pattern.column.subarray(pattern.rowStart[row], pattern.rowStart[row + 1])
}

function hashColumns(columns: Int32Array): number {
  let hash = columns.length
  for (const column of columns) hash = Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) + column
  return hash >> 2
}

export function findSupports(pattern: Pattern): Supports {
  const classOf = new Int32Array(pattern.rows)
  const firstRow: number[] = []
  const classesByHash = new Map<number, number[]>()
  for (let row = 0; row < pattern.rows; row++) {
    const columns = columnsOf(pattern, row)
    const hash = hashColumns(columns)
    const classes = classesByHash.get(hash) ?? []
    let found = classes.find((known) => equalArrays(columns, columnsOf(pattern, firstRow[known])))
    if (found === undefined) {
      found = firstRow.push(row) - 1
      classesByHash.set(hash, [...classes, found])
    }
    classOf[row] = found
  }
  return { classOf, firstRow }
}

/**
 * For each row, a position >= 0 that moves along with the row's sources. Rows that are placed at
 * their anchors and read shifted copies of one stencil all need the same few rotations.
 *
 * The stencil is the longest row. A row that padding has cut short is anchored where its whole
 * window would start; going by its first source would put it on top of its neighbour.
 */
export function findAnchors(pattern: Pattern, supports: Supports, source: Layout): Int32Array {
  const windows = supports.firstRow.map((row) =>
    columnsOf(pattern, row).map((column) => source.position[column]),
  )
  const longestFirst = [...windows.keys()].sort((a, b) => windows[b].length - windows[a].length)
  const longest = windows[longestFirst[0]]?.toSorted() ?? new Int32Array()
  const offsets = longest.map((position) => position - longest[0])
  const stencil = new Set(offsets)
  const alignments = offsets.subarray(0, MAX_ALIGNMENTS)

  const anchors = new Int32Array(windows.length)
  const taken = new Set<number>()
  for (const index of longestFirst) {
    const window = windows[index]
    if (window.length === 0) break
    const first = window.reduce((least, position) => Math.min(least, position))
    const fits = (anchor: number): boolean =>
      !taken.has(anchor) && window.every((position) => stencil.has(position - anchor))
    anchors[index] = first - (alignments.find((offset) => fits(first - offset)) ?? 0)
    taken.add(anchors[index])
  }
  const least = anchors.reduce((bound, anchor) => Math.min(bound, anchor), 2 ** 31 - 1)
  return supports.classOf.map((index) => anchors[index] - least)
}
