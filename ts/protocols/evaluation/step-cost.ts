// Rough times of a program's steps. They only balance shares, and decide whether to make any.
import type { Executable, Instruction, Operation } from '../../compiler/executable.js'

/** For each prime and term, in microseconds at degree 8192. */
const MICROSECONDS: Partial<Record<Operation, number>> = {
  input: 50,
  rotate: 250,
  multiply: 250,
  dropPrimes: 80,
  dotVectors: 10,
  dotScalars: 3,
  add: 3,
}
const OTHER_MICROSECONDS = 30

export function costOf({ op, level, sources }: Omit<Instruction, 'arguments'>): number {
  return (MICROSECONDS[op] ?? OTHER_MICROSECONDS) * level * sources.length
}

export function millisecondsOf({ instructions }: Executable, degree: number): number {
  return (instructions.reduce((sum, step) => sum + costOf(step), 0) * degree) / 8192 / 1000
}
