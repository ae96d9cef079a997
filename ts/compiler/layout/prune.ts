import type { PackedProgram, Step } from '../slot-program.js'

type Renumber = (index: number) => number

function renumberStep(step: Step, value: Renumber, vector: Renumber, input: Renumber): Step {
  switch (step.op) {
    case 'input':
      return { ...step, index: input(step.index) }
    case 'add':
    case 'multiply':
      return { ...step, left: value(step.left), right: value(step.right) }
    case 'rotate':
    case 'addScalar':
      return { ...step, source: value(step.source) }
    case 'addVector':
      return { ...step, source: value(step.source), vector: vector(step.vector) }
    case 'addCoefficient':
      return { ...step, source: value(step.source), table: vector(step.table) }
    case 'dotCoefficients':
      return { ...step, sources: step.sources.map(value), table: vector(step.table) }
    case 'dotScalars':
      return { ...step, sources: step.sources.map(value) }
    case 'dotVectors':
      return { ...step, sources: step.sources.map(value), vectors: step.vectors.map(vector) }
  }
}

/** The items of a list that have been asked for, numbered in order of first request. */
function keepRequested<Item>(items: readonly Item[]): { kept: Item[]; renumber: Renumber } {
  const kept: Item[] = []
  const newIndex: number[] = []
  const renumber = (index: number): number => {
    newIndex[index] ??= kept.push(items[index]) - 1
    return newIndex[index]
  }
  return { kept, renumber }
}

/**
 * Drops the steps, vectors and inputs that no output depends on; they arise where a node reads only
 * some of its source's ciphertexts. The remaining steps keep their order.
 */
export function prune(program: PackedProgram): PackedProgram {
  const used = new Set(program.outputs)
  const markUsed = (index: number): number => {
    used.add(index)
    return index
  }
  const same: Renumber = (index) => index
  for (let index = program.steps.length - 1; index >= 0; index--) {
    if (used.has(index)) renumberStep(program.steps[index], markUsed, same, same)
  }

  const values = keepRequested(program.steps)
  const vectors = keepRequested(program.vectors)
  const inputs = keepRequested(program.inputMap)
  for (const index of Int32Array.from(used).sort()) values.renumber(index)
  return {
    ...program,
    steps: values.kept.map((step) =>
      renumberStep(step, values.renumber, vectors.renumber, inputs.renumber),
    ),
    origins: program.origins.filter((_, index) => used.has(index)),
    vectors: vectors.kept,
    inputMap: inputs.kept,
    outputs: program.outputs.map(values.renumber),
  }
}
