export * from './access.module';
export * from './bearer';
export * from './token-store';
export * from './tokens.service';
