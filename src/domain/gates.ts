/** The gates that a policy can list under `gates`. `verify` runs each as a child, and `ship` requires it. */
export const POLICY_GATES: readonly string[] = [];
