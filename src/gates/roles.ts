import type { Role } from '../agents/role.ts';
import type { RoleName } from '../domain/gates.ts';
import { adherence } from './adherence/rules/role.ts';
import { prober } from './claims/agent/role.ts';
import { builder } from './formal/role.ts';
import { lens, refuter } from './review/roles.ts';
import { challenger, security } from './security/roles.ts';
import { adversary } from './verify/adversary/role.ts';
import { migration } from './verify/migration/role.ts';
import { qa } from './verify/qa/role.ts';

/** Every role, under the name that the policy knows it by. */
export const roles: Record<RoleName, Role> = {
  qa,
  adversary,
  migration,
  security,
  challenger,
  adherence,
  lens,
  refuter,
  claims: prober,
  builder,
};
