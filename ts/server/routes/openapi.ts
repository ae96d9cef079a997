// The routes in OpenAPI 3.1. A test holds this table to the application's own.
import { HTTP_STATUS } from '../../runtime/http-status.js'

type Schema = Record<string, unknown>
type Route = readonly [line: string, summary: string, status: number, answer?: Schema | string]

const BYTES = 'application/octet-stream'
const TEXT = { type: 'string' }
const COUNT = { type: 'integer' }
const objectOf = (properties: Schema): Schema => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
})
const listOf = (name: string, items: Schema): Schema =>
  objectOf({ [name]: { type: 'array', items } })

const MAILBOX = '/{service}/mailboxes/{address}'
const COLLECTION = '/{service}/collections/{address}'

/** Every POST takes bytes. */
const ROUTES: readonly Route[] = [
  ['GET /', 'List the services', 200, listOf('services', objectOf({ name: TEXT, protocol: TEXT }))],
  [
    'GET /health',
    'Check the server, its database and its queue',
    200,
    objectOf({ status: TEXT, database: TEXT }),
  ],
  ['GET /metrics', 'Read the Prometheus metrics', 200, 'text/plain'],
  ['GET /openapi.json', 'Read this description', 200, { type: 'object' }],
  ['GET /{service}', "Read a service's plan", 200, objectOf({ protocol: TEXT })],
  ['GET /{service}/manifest', 'Get what a client needs to make keys and requests', 200, BYTES],
  ['GET /{service}/link', 'Open a WebSocket to an interactive service', 101],
  ['POST /{service}/sessions', 'Upload evaluation keys', 201, objectOf({ session: TEXT })],
  ['POST /{service}/sessions/{id}/requests', 'Have a request computed', 200, BYTES],
  ['DELETE /{service}/sessions/{id}', "Drop a session's keys", 204],
  [
    'POST /{service}/mailboxes',
    "Register a recipient's public keys",
    201,
    objectOf({ address: TEXT }),
  ],
  [`GET ${MAILBOX}`, "Get a recipient's public keys", 200, BYTES],
  [`POST ${MAILBOX}/mails`, 'Have a mail scored and stored', 201, objectOf({ id: TEXT })],
  [
    `GET ${MAILBOX}/mails`,
    'List the mail',
    200,
    listOf('mails', objectOf({ id: TEXT, manifest: TEXT, bytes: COUNT })),
  ],
  [`GET ${MAILBOX}/mails/{id}`, 'Get a scored mail', 200, BYTES],
  [`DELETE ${MAILBOX}/mails/{id}`, 'Delete a mail', 204],
  ['GET /{service}/manifests/{id}', 'Get the manifest that a mail was scored under', 200, BYTES],
  [
    'POST /{service}/collections',
    "Register a collection's evaluation keys",
    201,
    objectOf({ address: TEXT }),
  ],
  [`DELETE ${COLLECTION}`, 'Delete a collection and its documents', 204],
  [`POST ${COLLECTION}/documents`, 'Store a document', 201, objectOf({ id: TEXT })],
  [
    `GET ${COLLECTION}/documents`,
    'List the documents',
    200,
    listOf('documents', objectOf({ id: TEXT, parts: COUNT, tag: TEXT, bytes: COUNT })),
  ],
  [`DELETE ${COLLECTION}/documents/{id}`, 'Delete a document', 204],
  [
    `GET ${COLLECTION}/bodies/{ids}`,
    'Get sealed documents, by ids with commas between',
    200,
    BYTES,
  ],
  [`POST ${COLLECTION}/searches`, 'Have a search computed', 200, BYTES],
  ['POST /studies', 'Create a study', 201, objectOf({ id: TEXT })],
  [
    'GET /studies/{id}',
    'Get advice on an invitation, or a redirection to the study page',
    200,
    'text/plain',
  ],
  ['GET /studies/{id}/record', 'Get a study', 200, BYTES],
  [
    'GET /studies/{id}/messages',
    'List the filled slots in their order, without the first `after`',
    200,
    listOf('slots', TEXT),
  ],
  ['GET /studies/{id}/messages/{slot}', 'Get a message', 200, BYTES],
  [
    'POST /studies/{id}/messages',
    'Fill a slot; status 200 if it has the same bytes',
    201,
    objectOf({ slot: TEXT }),
  ],
]

export function describeRoutes(): Schema {
  const paths: Record<string, Schema> = {}
  for (const route of ROUTES) {
    const [method, path] = route[0].split(' ')
    paths[path] = { ...paths[path], [method.toLowerCase()]: operationOf(route, method, path) }
  }
  const error = objectOf({
    error: objectOf({ code: { enum: Object.keys(HTTP_STATUS) }, message: TEXT }),
  })
  return {
    openapi: '3.1.0',
    info: { title: 'Cipherloom', version: '1' },
    servers: [{ url: '.' }],
    paths,
    components: {
      responses: { Error: { description: 'A refusal or a fault', content: contentOf(error) } },
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
    },
  }
}

function operationOf([line, summary, status, answer]: Route, method: string, path: string): Schema {
  const parameter = (name: string, place: string) => ({
    name,
    in: place,
    required: true,
    schema: TEXT,
  })
  const parameters: Schema[] = [...path.matchAll(/{(\w+)}/g)].map(([, name]) =>
    parameter(name, 'path'),
  )
  if (path.startsWith(COLLECTION)) parameters.push(parameter('Collection-Token', 'header'))
  if (path.startsWith(`${MAILBOX}/mails`) && method !== 'POST')
    parameters.push(parameter('Mailbox-Token', 'header'))
  if (line === 'GET /studies/{id}/messages')
    parameters.push({ name: 'after', in: 'query', schema: COUNT })
  const mayNeedToken = /^\/({service}|metrics$|studies$)/.test(path)
  return {
    summary,
    parameters,
    security: mayNeedToken ? [{ token: [] }, {}] : [],
    ...(method === 'POST' && { requestBody: { required: true, content: contentOf(BYTES) } }),
    responses: {
      [status]: { description: 'Success', ...(answer && { content: contentOf(answer) }) },
      default: { $ref: '#/components/responses/Error' },
    },
  }
}

function contentOf(answer: Schema | string): Schema {
  return typeof answer === 'string' ? { [answer]: {} } : { 'application/json': { schema: answer } }
}
