// cipherloom/search: a server searches documents that it can't read, and doesn't see what matched.
export {
  type Collection,
  type ConnectOptions,
  createCollection,
  loadCollection,
  type ReadOptions,
  type SearchOptions,
  type SearchResult,
} from './collection.js'
export { type CompileOptions, compile, type SearchService } from './compile.js'
export type { Cost } from './find.js'
export type { Plan } from './setting.js'
