import { loadHost } from '../../protocols/hosts.js'
import { serveTasks } from './task-runner.js'

serveTasks(loadHost)
