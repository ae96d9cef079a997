import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    // By default one core is left idle, which doubles the time on a machine with two.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    // These only catch hangs: key generation and evaluation are slow on a busy machine.
    testTimeout: 180_000,
    hookTimeout: 300_000,
    // Tests of the public API load dist/ as users do, untransformed.
    server: { deps: { external: [/\/dist\//] } },
  },
})
