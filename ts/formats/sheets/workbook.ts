// The worksheets of an xlsx or ods file, whichever its content is.
import { CipherloomError } from '../../runtime/errors.js'
import { invalidFile } from '../failures.js'
import { unpack } from './archive.js'
import type { Sheet } from './sheet.js'

const NEEDED_PART =
  /^(content\.xml|xl\/(?!drawings|charts|theme|pivot|calcChain|externalLinks).*\.xml(\.rels)?)$/

export async function readWorkbook(bytes: Uint8Array): Promise<Sheet[]> {
  const parts = await orDamaged(() => unpack(bytes, NEEDED_PART))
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
