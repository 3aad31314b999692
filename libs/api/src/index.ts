export { ErrorFilter } from './http/error.filter';
export { type ErrorCode, errorReply, type ErrorReply } from './http/errors';
export { Responder } from './http/responder';
export * from './metaledger.module';
export type { HostRequest, Identity, MetaledgerOptions } from './options';
