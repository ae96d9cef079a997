// docs/layouts.md has the rules.
export { fillPacking } from './emit.js'
export { choosePacking, type Packing, type PackingOptions } from './search.js'
export { spreadGraph } from './spread.js'
