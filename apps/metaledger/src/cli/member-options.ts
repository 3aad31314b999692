import type { Command } from 'commander';
import { wrongCall } from '../terminal/failure';

export interface MemberOptions {
  permissionSets?: string;
  positions?: string;
  attribute?: string[];
}

export const withMemberOptions = (command: Command): Command =>
  command
    .option('--permission-sets <names>', 'joined by commas; they alone say what a member may do with records')
    .option('--positions <names>', "the member's positions, joined by commas")
    .option(
      '--attribute <key=value>',
      'a key of current_user; may be repeated, and a key that is repeated is a list',
      (pair, earlier: string[] | undefined) => [...(earlier ?? []), pair],
    );

export const namesIn = (text: string | undefined): string[] | undefined =>
  text?.split(',').flatMap((name) => name.trim() || []);

export function membershipOf({ permissionSets, positions, attribute }: MemberOptions): {
  permissionSets?: string[];
  positions?: string[];
  attributes?: Record<string, unknown>;
} {
  const attributes = new Map<string, string | string[]>();
  for (const pair of attribute ?? []) {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (key === undefined || value === undefined) throw wrongCall('--attribute takes key=value, such as region=north.');
    attributes.set(key, attributes.has(key) ? [attributes.get(key) ?? [], value].flat() : value);
  }
  return {
    permissionSets: namesIn(permissionSets),
    positions: namesIn(positions),
    attributes: attribute && Object.fromEntries(attributes),
  };
}
