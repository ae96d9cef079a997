import type { Command } from 'commander'
import { addStatsCheck } from './stats-check.js'

export function addStats(program: Command): void {
  const stats = program.command('stats').description('joint statistics over private spreadsheets')
  addStatsCheck(stats)
}
