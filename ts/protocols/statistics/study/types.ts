/** Text keeps digits that a JSON number would lose. */
type Amount = number | string

/** `default` is what an empty cell stands for. Without it, an empty cell is an error. */
export type ColumnDefinition =
  | { type?: 'number'; min: Amount; max: Amount; decimals?: number; default?: Amount }
  | { type: 'yes/no'; default?: boolean }
  | { type?: 'category'; categories: readonly string[]; default?: string }

export type Template = 'cis-adoption' | 'cis-losses'

/** A study as users write it. docs/studies.md describes each field. */
export interface StudyDefinition {
  title?: string
  parties: number
  names?: readonly string[]
  threshold?: number
  minParties?: number
  maxRows?: number
  /** A ready study, in place of all the fields below. */
  template?: Template
  columns?:
    | Readonly<Record<string, ColumnDefinition>>
    | readonly (ColumnDefinition & { name: string })[]
  totals?: readonly string[]
  variances?: readonly string[]
  histograms?: readonly { column: string; bins?: number; edges?: readonly Amount[] }[]
  groups?: readonly (string | { by: string | readonly string[]; totals?: readonly string[] })[]
  covariances?: readonly string[]
  regressions?: readonly { of: string; on: readonly string[] }[]
}

export interface NumberColumn {
  readonly name: string
  readonly type: 'number'
  readonly min: string
  readonly max: string
  readonly decimals: number
  readonly default?: string
}

export interface YesNoColumn {
  readonly name: string
  readonly type: 'yes/no'
  readonly default?: boolean
}

export interface CategoryColumn {
  readonly name: string
  readonly type: 'category'
  readonly categories: readonly string[]
  readonly default?: string
}

export type Column = NumberColumn | YesNoColumn | CategoryColumn

/** What is aggregated, and so revealed. Each list names columns. */
export interface Requests {
  readonly totals: readonly string[]
  readonly variances: readonly string[]
  readonly histograms: readonly { readonly column: string; readonly edges: readonly string[] }[]
  readonly groups: readonly { readonly by: readonly string[]; readonly totals: readonly string[] }[]
  readonly covariances: readonly string[]
  readonly regressions: readonly { readonly of: string; readonly on: readonly string[] }[]
}

export interface StudyTerms {
  readonly title: string
  readonly parties: number
  readonly names: readonly string[]
  /** The parties needed to decrypt. */
  readonly threshold: number
  /** The fewest inputs with which the study may close. */
  readonly minParties: number
  /** For each party. */
  readonly maxRows: number
}

export interface TableStudy extends StudyTerms, Requests {
  readonly template?: undefined
  readonly columns: readonly Column[]
}

export interface ReadyStudy extends StudyTerms {
  readonly template: Template
}

/** A checked study with every default filled in. It is plain JSON data. */
export type Study = TableStudy | ReadyStudy

type ByColumn<Value> = Record<string, Value>

export interface Summary {
  rows: number
  /** Exact. For a yes/no column, the number of times yes. */
  totals: ByColumn<string>
  means: ByColumn<number | null>
}

/** Plain JSON data. A field that the study didn't ask for is absent. */
export interface Results extends Summary {
  contributors: number
  /** The rows in each category. */
  counts?: ByColumn<{ category: string; rows: number }[]>
  variances?: ByColumn<number | null>
  /** A bin holds its lower edge; the last one holds both. */
  histograms?: { column: string; edges: string[]; counts: number[] }[]
  groups?: { by: string[]; groups: (Summary & { key: string[] })[] }[]
  covariances?: ByColumn<ByColumn<number | null>>
  regressions?: Regression[]
  adoption?: { subControl: string; parties: number; rate: number | null }[]
  /** `loss` is in dollars, rounded to the cent; `sixtieths`, of a cent, is exact. */
  losses?: { subControl: string; loss: string; sixtieths: string }[]
}

export interface Regression {
  of: string
  intercept: number | null
  slopes: ByColumn<number | null>
  rSquared: number | null
}
