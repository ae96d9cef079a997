// The fields for one column of a study, and for what to find out about it.
import { element } from '../../shared/dom.js'

/** As typed. Only the fields that apply to the column's type count. */
export interface ColumnDraft {
  readonly name: string
  readonly type: 'number' | 'yes/no' | 'category'
  readonly min: string
  readonly max: string
  readonly decimals: string
  readonly categories: string
  readonly standIn: string
  readonly histogram: string
  readonly regression: '' | 'of' | 'on'
  readonly total: boolean
  readonly variance: boolean
  readonly group: boolean
  readonly covariance: boolean
}

export interface ColumnRow {
  readonly root: HTMLFieldSetElement
  read(): ColumnDraft
}

type Type = ColumnDraft['type']

const AMOUNTS: Type[] = ['number', 'yes/no']

const text = (placeholder = '') => element('input', { type: 'text', placeholder })
const box = (checked = false) => element('input', { type: 'checkbox', checked })
const select = (options: Record<string, string>) =>
  element('select', {}, ...Object.entries(options).map(([value, name]) => new Option(name, value)))

export function columnRow(onRemove: (row: ColumnRow) => void): ColumnRow {
  const texts = {
    name: text('As in the sheets'),
    type: select({ number: 'Number', 'yes/no': 'Yes or no', category: 'Category' }),
    min: Object.assign(text(), { value: '0' }),
    max: text(),
    decimals: Object.assign(text(), { value: '0', inputMode: 'numeric' }),
    categories: element('textarea', { rows: 3 }),
    standIn: text('An error'),
    histogram: text('10, or 0 100 1000'),
    regression: select({ '': 'Not used', of: 'Predicted', on: 'Predictor' }),
  }
  const boxes = { total: box(true), variance: box(), group: box(), covariance: box() }

  const limited: [HTMLElement, Type[]][] = []
  const only = (types: Type[], label: HTMLElement) => {
    limited.push([label, types])
    return label
  }
  const field = (name: string, control: HTMLElement, className = 'field') =>
    element('label', { className }, name, control)
  const check = (name: string, control: HTMLElement) =>
    element('label', { className: 'check' }, control, name)
  const totalName = element('span')
  const remove = element('button', { className: 'link', type: 'button' }, 'Remove this column')

  const root = element(
    'fieldset',
    { className: 'column' },
    element('legend'),
    element(
      'div',
      { className: 'fields' },
      field('Name', texts.name),
      field('Holds', texts.type),
      field('An empty cell is', texts.standIn),
      only(['number'], field('Lowest value', texts.min)),
      only(['number'], field('Highest value', texts.max)),
      only(['number'], field('Decimals (2 for money)', texts.decimals)),
      only(['category'], field('Categories, one on each line', texts.categories, 'field whole')),
      only(['number'], field('Histogram: bars or edges', texts.histogram)),
      only(AMOUNTS, field('In a regression', texts.regression)),
    ),
    element(
      'div',
      { className: 'actions' },
      element('label', { className: 'check' }, boxes.total, totalName),
      only(AMOUNTS, check('Variance', boxes.variance)),
      only(AMOUNTS, check('Covariances', boxes.covariance)),
      only(['yes/no', 'category'], check('Group totals by it', boxes.group)),
      remove,
    ),
  )

  const showType = () => {
    const type = texts.type.value as Type
    for (const [label, types] of limited) label.hidden = !types.includes(type)
    totalName.textContent = type === 'category' ? 'Count each category' : 'Total and mean'
  }
  const read = () =>
    Object.fromEntries([
      ...Object.entries(texts).map(([key, { value }]) => [key, value.trim()]),
      ...Object.entries(boxes).map(([key, { checked }]) => [key, checked]),
    ]) as ColumnDraft
  const row = { root, read }
  texts.type.addEventListener('change', showType)
  remove.addEventListener('click', () => onRemove(row))
  showType()
  return row
}
