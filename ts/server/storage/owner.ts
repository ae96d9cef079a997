/** What stored data belongs to. It has a registration, such as keys, and perhaps items. */
export interface Owner {
  readonly kind: 'session' | 'study' | 'mailbox' | 'collection'
  /** Empty for a study. */
  readonly service: string
  readonly address: string
}

/** Kinds and services have no slash, so different owners have different names. */
export function nameOf({ kind, service, address }: Owner): string {
  return `${kind}/${service}/${address}`
}
