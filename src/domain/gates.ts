/** The gates that a policy can list under `gates`. `verify` runs each as a child, and `ship` requires it. */
export const POLICY_GATES: readonly string[] = ['adherence', 'claims', 'formal', 'review', 'security'];

/** The roles that a policy can give an agent, each with the role whose agent it gets otherwise. */
export const ROLES = {
  qa: 'default',
  adversary: 'default',
  migration: 'default',
  security: 'default',
  challenger: 'security',
  adherence: 'default',
  lens: 'default',
  refuter: 'lens',
  claims: 'default',
  builder: 'default',
} as const;

export type RoleName = keyof typeof ROLES;
