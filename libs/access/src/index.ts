export * from './bearer';
export { IssuerUnavailable } from './issuer-keys';
export type { OidcOptions } from './oidc';
export { idOfToken, type TokenGrant, type TokenInfo, Tokens } from './tokens';
