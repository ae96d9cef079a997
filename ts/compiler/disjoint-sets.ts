/** The member that stands for the set of `index`: the one that is its own parent. It shortens the way. */
export function rootOf(parent: Int32Array, index: number): number {
  let root = index
  for (; parent[root] !== root; root = parent[root]) parent[root] = parent[parent[root]]
  return root
}
