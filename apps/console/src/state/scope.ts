import { createContext, use } from 'react';
import type { Me, Permission } from '../api/replies';
import { useRoute } from './route';

export const Caller = createContext<Me>({ name: '', roles: [], permissions: [] });

/** Who is looking, at which moment or into which change, and in which organization. */
export interface Scope {
  me: Me;
  /** A seq or an ISO time. Absent in the present. */
  at?: string;
  /** The change that reads and edits go to. The past has none. */
  change?: string;
  /** The query that makes a read show that moment or that change. */
  view: { at?: string; change?: string };
  organization?: string;
  /** A write with no organization cannot name such a change, so the environment's items are read-only in it. */
  isInOrganizationChange: boolean;
  may: (permission: Permission) => boolean;
  /** As `may`, but false in the past, which is read-only. */
  mayNow: (permission: Permission) => boolean;
}

export function useScope(): Scope {
  const me = use(Caller);
  const { at, org, change: chosen } = useRoute().params;
  const change = at === undefined ? chosen : undefined;
  const organization = me.organizationId ?? org;
  const may = (permission: Permission): boolean => me.permissions.includes(permission);
  return {
    me,
    at,
    change,
    view: { at, change },
    organization,
    isInOrganizationChange: change !== undefined && organization !== undefined,
    may,
    mayNow: (permission) => at === undefined && may(permission),
  };
}
