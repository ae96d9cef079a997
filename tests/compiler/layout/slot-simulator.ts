import type { Graph } from '../../../ts/compiler/graph.js'
import type { PackedProgram, SlotProgram, Step } from '../../../ts/compiler/slot-program.js'

/** A prime below 2^26, so that the product of two residues is exact in a double. */
const MODULUS = 67108859

/** BFV's slots form two rows, and CKKS's one. */
type RowCount = 1 | 2

/** Exact for every whole double, as the remainder operator doesn't round. */
function residue(value: number): number {
  return ((value % MODULUS) + MODULUS) % MODULUS
}

/** The graph's output modulo MODULUS, straight from its definition. */
export function evaluateGraph(graph: Graph, input: readonly number[]): number[] {
  const values: number[][] = []
  for (const node of graph.nodes) {
    if (node.kind === 'input') {
      values.push(input.map(residue))
    } else if (node.kind === 'product') {
      values.push(values[node.left].map((left, at) => residue(left * values[node.right][at])))
    } else {
      const sums = Array.from(node.bias, residue)
      for (const { source, matrix } of node.terms) {
        for (let row = 0; row < matrix.rows; row++) {
          for (let entry = matrix.rowStart[row]; entry < matrix.rowStart[row + 1]; entry++) {
            const product = residue(matrix.value[entry]) * values[source][matrix.column[entry]]
            sums[row] = residue(sums[row] + product)
          }
        }
      }
      values.push(sums)
    }
  }
  return values[values.length - 1]
}

/** The earlier steps that a step reads. */
export function operandsOf(step: Step): number[] {
  if (step.op === 'input') return []
  if ('sources' in step) return [...step.sources]
  return 'source' in step ? [step.source] : [step.left, step.right]
}

function denseVector(program: SlotProgram, index: number): Float64Array {
  const { slots, values } = program.vectors[index]
  if (slots.length !== values.length) throw new Error(`Vector ${index} is ragged`)
  const dense = new Float64Array(program.slots)
  const seen = new Uint8Array(program.slots)
  slots.forEach((slot, at) => {
    if (seen[slot] !== 0)
      throw new Error(`Vector ${index} repeats slot ${slot} or has no such slot`)
    seen[slot] = 1
    dense[slot] = residue(values[at])
  })
  return dense
}

function rotate(source: Float64Array, rotation: number, rowCount: RowCount): Float64Array {
  if (!(rotation > 0 && rotation < source.length)) throw new Error(`No rotation ${rotation}`)
  if (rowCount === 1) return source.map((_, slot) => source[(slot + rotation) % source.length])
  const half = source.length / 2
  const rows = [source.subarray(0, half), source.subarray(half)]
  if (rotation >= half) rows.reverse()
  return source.map((_, slot) => rows[slot < half ? 0 : 1][(slot + rotation) % half])
}

function sumOfProducts(left: Float64Array[], right: Float64Array[]): Float64Array {
  if (left.length === 0 || left.length !== right.length) throw new Error('A malformed dot product')
  const sum = new Float64Array(left[0].length)
  left.forEach((factor, term) => {
    for (let slot = 0; slot < sum.length; slot++) {
      sum[slot] = (sum[slot] + factor[slot] * right[term][slot]) % MODULUS
    }
  })
  return sum
}

/** Runs a program on vectors of slots modulo MODULUS, and throws if it is malformed. */
function runProgram(
  program: SlotProgram,
  inputs: readonly (readonly number[])[],
  rowCount: RowCount = 2,
): Float64Array[] {
  const results: Float64Array[] = []
  const constant = (value: number) => new Float64Array(program.slots).fill(residue(value))
  const add = (left: Float64Array, right: Float64Array) =>
    left.map((value, slot) => (value + right[slot]) % MODULUS)

  const run = (step: Step, operands: Float64Array[]): Float64Array => {
    switch (step.op) {
      case 'input':
        return Float64Array.from(inputs[step.index], residue)
      case 'rotate':
        return rotate(operands[0], step.rotation, rowCount)
      case 'add':
        return add(operands[0], operands[1])
      case 'multiply':
        return sumOfProducts([operands[0]], [operands[1]])
      case 'dotVectors':
        return sumOfProducts(
          operands,
          Array.from(step.vectors, (vector) => denseVector(program, vector)),
        )
      case 'dotScalars':
        return sumOfProducts(operands, Array.from(step.factors, constant))
      case 'addVector':
        return add(operands[0], denseVector(program, step.vector))
      case 'addScalar':
        return add(operands[0], constant(step.value))
      default:
        throw new Error(`No simulation of ${step.op}`)
    }
  }

  for (const step of program.steps) {
    const operands = operandsOf(step).map((operand) => results[operand])
    if (!operands.every(Boolean)) throw new Error(`Step ${results.length} reads no earlier step`)
    results.push(run(step, operands))
  }
  return program.outputs.map((output) => results[output])
}

/** Gathers the input as a client does, and gives the slots of the reply. */
export function replyTo(
  program: PackedProgram,
  input: readonly number[],
  rowCount?: RowCount,
): Float64Array[] {
  const gathered = program.inputMap.map((map) => Array.from(map, (at) => (at < 0 ? 0 : input[at])))
  return runProgram(program, gathered, rowCount)
}

/** Also adds up each output's summands. */
export function runPacked(
  program: PackedProgram,
  input: readonly number[],
  rowCount?: RowCount,
): number[] {
  const output: number[] = []
  replyTo(program, input, rowCount).forEach((slots, ciphertext) => {
    program.outputMap[ciphertext].forEach((element, slot) => {
      if (element >= 0) output[element] = ((output[element] ?? 0) + slots[slot]) % MODULUS
    })
  })
  return output
}

/** Runs a batch program with one image in each slot, and gives each image's output. */
export function runSpread(
  program: SlotProgram,
  images: readonly (readonly number[])[],
): number[][] {
  const inputs = images[0].map((_, element) =>
    Array.from({ length: program.slots }, (_, slot) => images[slot]?.[element] ?? 0),
  )
  const outputs = runProgram(program, inputs)
  return images.map((_, slot) => outputs.map((output) => output[slot]))
}

/** The most values that exist at once if each is freed after its last use. */
export function peakAlive({ steps, outputs }: SlotProgram): number {
  const lastUse = steps.map((_, index) => index)
  steps.forEach((step, index) => {
    for (const operand of operandsOf(step)) lastUse[operand] = index
  })
  for (const output of outputs) lastUse[output] = steps.length
  const freedAfter = new Int32Array(steps.length + 1)
  for (const index of lastUse) freedAfter[index]++
  let alive = 0
  let peak = 0
  for (let index = 0; index < steps.length; index++) {
    peak = Math.max(peak, ++alive)
    alive -= freedAfter[index]
  }
  return peak
}

/** The steps whose results nothing reads. */
export function unusedSteps({ steps, outputs }: SlotProgram): number[] {
  const used = new Set([...outputs, ...steps.flatMap(operandsOf)])
  return [...steps.keys()].filter((index) => !used.has(index))
}
