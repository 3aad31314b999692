export * from './access.dto';
export * from './access.module';
export * from './access.replies';
export * from './bearer';
export * from './checked-membership';
export * from './token-membership';
export * from './token-store';
export * from './tokens.service';
