import type { Command } from 'commander'
import { addStatsCheck } from './stats-check.js'
import { addStatsCreate } from './stats-create.js'
import { addStatsJoin } from './stats-join.js'

export function addStats(program: Command): void {
  const stats = program.command('stats').description('joint statistics over private spreadsheets')
  addStatsCheck(stats)
  addStatsCreate(stats)
  addStatsJoin(stats)
}
