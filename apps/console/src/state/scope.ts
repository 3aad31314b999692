import { createContext, use } from 'react';
import type { Me, Permission } from '../api/replies';
import { useRoute } from './route';

export const Caller = createContext<Me>({ name: '', roles: [], permissions: [] });

/** Who is looking, at which moment, and in which organization. */
interface Scope {
  me: Me;
  /** A seq or an ISO time. Absent in the present. */
  at?: string;
  organization?: string;
  may: (permission: Permission) => boolean;
  /** As `may`, but false in the past, which is read-only. */
  mayNow: (permission: Permission) => boolean;
}

export function useScope(): Scope {
  const me = use(Caller);
  const { at, org } = useRoute().params;
  const may = (permission: Permission): boolean => me.permissions.includes(permission);
  return {
    me,
    at,
    organization: me.organizationId ?? org,
    may,
    mayNow: (permission) => at === undefined && may(permission),
  };
}
