export * from './package-drafts.service';
export * from './packages.module';
export * from './packages.replies';
export * from './packages.service';
export * from './reverts.service';
