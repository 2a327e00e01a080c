import { type Entry, entriesOf } from './categories-file.ts';
import { type CategoryName, CHECKLISTS } from './checklists.ts';

interface Signals {
  name: CategoryName;
  paths: string[];
  keywords: string[];
}

export interface Category extends Signals {
  /** How this project does such work properly, in its own words. */
  correct?: string;
  /** The project's reason for having no such work. */
  notApplicable?: string;
  /** Whether the signals are the defaults, because the project gave none. */
  generic: boolean;
}

const DEFAULTS: Signals[] = [
  {
    name: 'Auth',
    paths: ['**/auth/**', '**/middleware.*', '**/*session*', '**/*policy*.sql'],
    keywords: ['login', 'signIn', 'session', 'password', 'oauth', 'jwt', 'requireAuth', 'auth.uid()', 'CREATE POLICY'],
  },
  {
    name: 'Payments',
    paths: ['**/billing/**', '**/payments/**', '**/stripe/**'],
    keywords: ['stripe', 'billing', 'checkout', 'subscription', 'refund', 'paymentIntent'],
  },
  {
    name: 'User input',
    paths: ['**/api/**', '**/actions.*', '**/forms/**'],
    keywords: ['formData', 'request.json', 'searchParams', 'upload', '.raw(', 'dangerouslySetInnerHTML'],
  },
  {
    name: 'External APIs',
    paths: ['**/webhooks/**', '**/integrations/**'],
    keywords: ['webhook', 'fetch(', 'axios', 'signature', 'bearer', 'sso'],
  },
  {
    name: 'File storage',
    paths: ['**/storage/**', '**/*storage*.sql'],
    keywords: ['bucket', 's3', 'createSignedUrl', 'getPublicUrl', '.upload(', 'storage.from'],
  },
  {
    name: 'PII',
    paths: ['**/migrations/**', '**/analytics/**', '**/logger.*'],
    keywords: ['email', 'phone', 'address', 'full_name', 'ssn', 'date_of_birth'],
  },
];

export const CATEGORIES: readonly (Signals & { checklist: readonly string[] })[] = DEFAULTS.map((signals) => ({
  ...signals,
  checklist: CHECKLISTS[signals.name],
}));

/** All six categories, as a project's file refines them. `file` is only for the warnings. */
export function readCategories(file: string, text: string): { categories: Category[]; warnings: string[] } {
  const entries = entriesOf(text);
  const warnings = entries
    .filter(({ category, field }) => !category && field !== 'correct')
    .map(({ line }) => `${file}:${line}: this names none of the six categories, so it is not used.`);

  const categories = DEFAULTS.map((defaults): Category => {
    const { name } = defaults;
    const all = (field: Entry['field']): Entry[] =>
      entries.filter((entry) => entry.category === name && entry.field === field);
    const values = (field: Entry['field']): string[] => [...new Set(all(field).flatMap((entry) => entry.values))];
    const [paths, keywords, correct] = [values('paths'), values('keywords'), values('correct').join(' ')];
    const [exemption] = all('not applicable');
    const common = { name, ...(correct && { correct }) };

    if (paths.length + keywords.length > 0) {
      if (exemption) warnings.push(`${file}:${exemption.line}: ${name} is marked N/A but has signals, so it applies.`);
      return { ...common, paths, keywords, generic: false };
    }
    if (exemption) {
      const reason = exemption.values.join(' ');
      if (!reason) warnings.push(`${file}:${exemption.line}: ${name} is marked N/A with no reason.`);
      return { ...common, paths, keywords, notApplicable: reason || 'no reason given', generic: false };
    }
    const [commented] = all('commented out');
    warnings.push(
      commented
        ? `${file}:${commented.line}: the N/A line for ${name} is a comment, so the generic signals are used. Remove the # if it is meant.`
        : `${file}: ${name} has no paths or keywords, so the generic ones are used.`,
    );
    return { ...defaults, ...common, generic: true };
  });
  return { categories, warnings };
}
