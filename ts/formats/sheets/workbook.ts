// Opens the zip archive of an xlsx or ods workbook, within limits.
import { unzipSync } from 'fflate'
import { CipherloomError } from '../../runtime/errors.js'
import { invalidFile } from '../failures.js'
import { MAX_PARTS, type Sheet } from './sheet.js'

const MAX_UNPACKED_BYTES = 128 * 2 ** 20
const NEEDED_PART =
  /^(content\.xml|xl\/(?!drawings|charts|theme|pivot|calcChain|externalLinks).*\.xml(\.rels)?)$/

export async function readWorkbook(bytes: Uint8Array): Promise<Sheet[]> {
  const parts = await orDamaged(() => unpack(bytes))
  if (parts['xl/workbook.xml']) {
    const { readXlsxSheets } = await import('./xlsx.js')
    return orDamaged(() => readXlsxSheets(parts))
  }
  if (parts['content.xml']) {
    const { readOdsSheets } = await import('./ods.js')
    return orDamaged(() => readOdsSheets(parts['content.xml']))
  }
  throw invalidFile(
    'The file is an archive, but not a workbook, or it has a password. Save it as xlsx or CSV.',
  )
}

async function orDamaged<Result>(read: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await read()
  } catch (cause) {
    if (cause instanceof CipherloomError) throw cause
    const message =
      'The workbook is damaged or has a password. Save it again from a spreadsheet, or as CSV.'
    throw invalidFile(message, { cause })
  }
}

/** fflate writes no more of a part than its stated size, so the stated sizes bound the memory. */
function unpack(bytes: Uint8Array): Record<string, Uint8Array> {
  let unpacked = 0
  let parts = 0
  return unzipSync(bytes, {
    filter: ({ name, size, originalSize }) => {
      const isNeeded = NEEDED_PART.test(name)
      if (isNeeded) unpacked += Math.max(size, originalSize)
      if (++parts > MAX_PARTS) throw new Error('too many parts')
      if (unpacked <= MAX_UNPACKED_BYTES) return isNeeded
      throw new CipherloomError(
        'LIMIT_EXCEEDED',
        `The workbook unpacks to more than ${MAX_UNPACKED_BYTES / 2 ** 20} MiB. Save the table as CSV.`,
      )
    },
  })
}
