import { workerData } from 'piscina'
import { loadHost } from '../protocols/hosts.js'
import { createTaskHandler } from './compute/task-runner.js'

export default createTaskHandler(loadHost, workerData)
