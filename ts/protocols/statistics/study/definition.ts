import { checkChoice, checkInteger, invalidArgument } from '../../../runtime/arguments.js'
import { MOST_PARTIES } from '../../../schemes/threshold/committee.js'
import { cellBits } from './cells.js'
import { checkDistinct, checkFields, checkList, checkText, type Fields } from './checks.js'
import { checkColumns } from './columns.js'
import { checkRequests, REQUESTS } from './requests.js'
import type { ReadyStudy, Study, StudyTerms, TableStudy } from './types.js'

export type { Study, StudyDefinition } from './types.js'

const DEFAULT_MAX_ROWS = 1_000_000
const MAX_ROWS = 1_000_000_000

const TERMS = ['title', 'parties', 'names', 'threshold', 'minParties', 'maxRows']
const TABLE_FIELDS = ['columns', ...REQUESTS]
const TEMPLATE_TITLES = {
  'cis-adoption': 'Adoption of the CIS sub-controls',
  'cis-losses': 'Losses by failed CIS sub-control',
}

/** Checks a definition and fills in its defaults. Checking the result again changes nothing. */
export function checkStudy(given: unknown): Study {
  const fields = checkFields(given, [...TERMS, 'template', ...TABLE_FIELDS], 'A study')
  const study = fields.template === undefined ? checkTableStudy(fields) : checkReadyStudy(fields)
  // This refuses too many cells.
  cellBits(study)
  return study
}

function checkTableStudy(fields: Fields): TableStudy {
  const terms = checkTerms(fields, 'Joint statistics')
  const columns = checkColumns(fields.columns)
  return { ...terms, columns, ...checkRequests(fields, columns) }
}

function checkReadyStudy(fields: Fields): ReadyStudy {
  const template = checkChoice(fields.template, 'template', ['cis-adoption', 'cis-losses'] as const)
  const extra = TABLE_FIELDS.find((field) => fields[field] !== undefined)
  if (extra) throw invalidArgument(`A template fixes the columns and results. Remove "${extra}".`)
  return { ...checkTerms(fields, TEMPLATE_TITLES[template]), template }
}

function checkTerms(fields: Fields, defaultTitle: string): StudyTerms {
  const parties = checkInteger(fields.parties, 'parties', 2, MOST_PARTIES)
  const names = fields.names ?? Array.from({ length: parties }, (_, index) => `Party ${index + 1}`)
  return {
    title: checkText(fields.title ?? defaultTitle, 'title'),
    parties,
    names: checkDistinct(checkList(names, 'names', [parties, parties], checkText), 'names'),
    threshold: checkInteger(fields.threshold ?? parties, 'threshold', 2, parties),
    minParties: checkInteger(fields.minParties ?? parties, 'minParties', 2, parties),
    maxRows: checkInteger(fields.maxRows ?? DEFAULT_MAX_ROWS, 'maxRows', 1, MAX_ROWS),
  }
}
