import type { Command } from 'commander'
import { addBuildFilter } from './filter.js'
import { addBuildModel } from './model.js'
import { addBuildProgram } from './program.js'
import { addBuildTable } from './table.js'

export function addBuild(program: Command): void {
  const build = program.command('build').description('compile a service into a .loom file')
  addBuildModel(build)
  addBuildProgram(build)
  addBuildFilter(build)
  addBuildTable(build)
}
