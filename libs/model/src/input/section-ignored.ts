import type { RawFinding } from '../findings/finding';

/** One warning for all the sections of a bundle that this service does not keep. */
export function sectionIgnored(sections: readonly string[] = []): RawFinding[] {
  if (sections.length === 0) return [];
  const message = `These sections of the bundle are not kept: ${sections.join(', ')}.`;
  const hint = 'They configure a runtime, and are not metadata.';
  return [{ rule: 'section-ignored', severity: 'warning', item: { type: '', name: '' }, path: '', message, hint }];
}
