import { workerData } from 'piscina'
import { loadHost } from '../protocols/hosts.js'
import { createTaskHandler } from './task-runner.js'

export default createTaskHandler(loadHost, workerData)
