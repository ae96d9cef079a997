import { sizeOf } from '../runtime/shape.js'

export type Shape = readonly number[]

export function sameShape(left: Shape, right: Shape): boolean {
  return left.length === right.length && left.every((length, axis) => length === right[axis])
}

/** Axes of length 1 have no bearing on the order of the values. */
export function withoutUnitAxes(shape: Shape): number[] {
  return shape.filter((length) => length !== 1)
}

/** How far apart neighbours along each axis are, in row-major order. */
export function stridesOf(shape: Shape): number[] {
  return shape.map((_, axis) => sizeOf(shape.slice(axis + 1)))
}

/** The position along each axis of a flat, row-major index. */
export function positionOf(index: number, shape: Shape): number[] {
  return stridesOf(shape).map((stride, axis) => Math.floor(index / stride) % shape[axis])
}
