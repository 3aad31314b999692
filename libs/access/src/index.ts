export * from './bearer';
export { IssuerUnavailable, type OidcOptions } from './oidc';
export { type TokenGrant, type TokenInfo, Tokens } from './tokens';
