export * from './access-audit.service';
export * from './members.service';
export * from './permissions.module';
