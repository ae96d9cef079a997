// Which tensors share a secret scale. That follows from the architecture alone.

/**
 * The input's scale is public, and a square's is the square of its parent's. A linear step's weights
 * can give its results any scale, so the server is free to choose that one.
 */
export type Origin = 'input' | 'square' | 'free'

export class ScaleClass {
  #mergedInto: ScaleClass | undefined
  /** Those whose scales must be known first. They never form a cycle. */
  readonly parents: ScaleClass[]

  constructor(
    readonly origin: Origin,
    ...parents: ScaleClass[]
  ) {
    this.parents = parents
  }

  /** Stands for all classes that were merged with this one. */
  get root(): ScaleClass {
    return this.#mergedInto?.root ?? this
  }

  /** Both are free, and neither is an ancestor of the other. */
  merge(other: ScaleClass): void {
    const [kept, gone] = [this.root, other.root]
    if (kept === gone) return
    gone.#mergedInto = kept
    kept.parents.push(...gone.parents)
  }
}

/**
 * Those of the classes that can take one scale. An ancestor of another can't, as a residual block's
 * input can't: the weights between the two would have to fit their bits at a fixed ratio of scales.
 */
export function mergeable(classes: readonly ScaleClass[]): Set<ScaleClass> {
  const roots = classes.map(({ root }) => root)
  const ancestors = new Set(roots.flatMap(({ parents }) => parents.map(({ root }) => root)))
  for (const { parents } of ancestors) for (const { root } of parents) ancestors.add(root)
  return new Set(roots.filter((root) => root.origin === 'free' && !ancestors.has(root)))
}
