import type { Chart } from '../../shared/plot/chart.js'
import { SETTING_NAMES } from '../fields.js'
import type { SettingName, Settings } from '../settings.js'
import type { Job } from '../work/job.js'

export interface Table {
  readonly title: string
  readonly columns: readonly string[]
  readonly rows: readonly (readonly string[])[]
  readonly note: string
}

/** What is known so far. */
export interface Report {
  /** Absent until there is something to draw. */
  readonly chart: Chart | undefined
  readonly tables: readonly Table[]
  readonly progress?: { readonly done: number; readonly target: number; readonly unit: string }
  /** The unrounded numbers, for the JSON file. */
  readonly results: object
}

export interface View {
  /** For the address, for the button, and for the heading. */
  readonly id: string
  readonly name: string
  readonly title: string
  readonly caption: string
  readonly preset: Settings
  /** Settings that have no effect here. Their controls are hidden. */
  readonly ignores: readonly SettingName[]
  /** Gives the job its work. The page calls the returned function for each redraw. */
  start(settings: Settings, job: Job): (isLog: boolean) => Report
}

/** Each row has a quantity, the value in the thesis, and ours. */
export function besideThesis(
  { preset }: View,
  settings: Settings,
  rows: Table['rows'],
  note: string,
): Table {
  const effort: SettingName[] = ['axis', 'mode', 'trials']
  const isPreset = SETTING_NAMES.every(
    (name) => effort.includes(name) || settings[name] === preset[name],
  )
  const changed = "Bian's numbers are for the preset, which the figure's button restores."
  return {
    title: 'Beside the thesis',
    columns: ['Quantity', 'Bian', isPreset ? 'Ours' : 'Ours, with your settings'],
    rows,
    note: isPreset ? note : changed,
  }
}
