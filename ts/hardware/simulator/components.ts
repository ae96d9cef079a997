/**
 * The strongly connected components of a graph, each after all that it depends on. This is
 * Tarjan's algorithm without recursion, since chains of cells can be very long.
 */
export function orderComponents<Node>(
  nodes: Iterable<Node>,
  dependenciesOf: (node: Node) => readonly Node[],
): { members: Node[]; isCyclic: boolean }[] {
  const components: { members: Node[]; isCyclic: boolean }[] = []
  /** A node's place in `open`, or Infinity once its component is known. */
  const places = new Map<Node, number>()
  const open: Node[] = []
  const enter = (node: Node) => {
    const place = open.push(node) - 1
    places.set(node, place)
    return { node, place, lowest: place, dependencies: dependenciesOf(node), next: 0 }
  }
  for (const root of nodes) {
    const path = places.has(root) ? [] : [enter(root)]
    while (path.length > 0) {
      const step = path[path.length - 1]
      if (step.next < step.dependencies.length) {
        const dependency = step.dependencies[step.next++]
        const place = places.get(dependency)
        if (place === undefined) path.push(enter(dependency))
        else step.lowest = Math.min(step.lowest, place)
        continue
      }
      path.pop()
      const parent = path.at(-1)
      if (parent) parent.lowest = Math.min(parent.lowest, step.lowest)
      if (step.lowest < step.place) continue
      const members = open.splice(step.place).reverse()
      for (const member of members) places.set(member, Number.POSITIVE_INFINITY)
      components.push({
        members,
        isCyclic: members.length > 1 || step.dependencies.includes(step.node),
      })
    }
  }
  return components
}
