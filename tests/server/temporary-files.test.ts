import { readdirSync } from 'node:fs'
import { mkdtemp, open, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { beforeEach, expect, it, vi } from 'vitest'
import { Spool } from '../../ts/server/spool.js'
import { openSqlite } from '../../ts/server/storage/sqlite.js'

vi.mock('node:fs/promises', { spy: true })
const real = await vi.importActual<typeof import('node:fs/promises')>('node:fs/promises')

beforeEach(async () => {
  const folder = await mkdtemp(join(tmpdir(), 'cipherloom-server-'))
  vi.stubEnv('TMPDIR', folder)
  return async () => {
    vi.unstubAllEnvs()
    await rm(folder, { recursive: true })
  }
})

async function expectToSpool(): Promise<void> {
  const [spool, body] = [new Spool(), Buffer.alloc(2 ** 19, 'body')]
  await spool.append(body)
  expect(readdirSync(tmpdir())).toEqual([])
  expect(body.equals(await spool.read())).toBe(true)
  await spool.close()
}

it.runIf(process.platform === 'linux')(
  "an upload's file never has a name, so no kill can leave it behind",
  async () => {
    let justAfterOpening: string[] | undefined
    vi.mocked(open).mockImplementationOnce(async (...given) => {
      const file = await real.open(...given)
      justAfterOpening = readdirSync(tmpdir())
      return file
    })
    await expectToSpool()
    expect(justAfterOpening).toEqual([])
  },
)

it.runIf(process.platform === 'linux')('it loses its name where it must have one', async () => {
  vi.mocked(open).mockRejectedValueOnce(Object.assign(new Error(), { code: 'ENOTSUP' }))
  await expectToSpool()
})

it('a temporary database that fails to open leaves no folder', async () => {
  // Beside the source there is no script for its thread.
  await expect(openSqlite(undefined)).rejects.toMatchObject({ code: 'UNSUPPORTED_PLATFORM' })
  expect(readdirSync(tmpdir())).toEqual([])
})
