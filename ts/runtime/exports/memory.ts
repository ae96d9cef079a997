/** An address in the module's memory; 0 is null. */
export type Pointer = number
/** The address of an object that `destroy` frees. */
export type Handle = number
/** 0 or 1. */
export type Flag = number

/** Mirrors memory_exports.cpp. */
export interface MemoryExports {
  memory_allocate(bytes: number): Pointer
  memory_free(memory: Pointer, secretBytes: number): void
  destroy(object: Handle): void
  words_create(words: Pointer, count: number): Handle
  words_address(words: Handle): Pointer
  hash_bytes(out: Pointer, bytes: Pointer, length: number): void
  checksum(previous: number, bytes: Pointer, length: number, secret: Flag): number
}
