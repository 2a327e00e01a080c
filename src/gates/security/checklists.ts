/** What a review of each category must establish. */
export const CHECKLISTS = {
  Auth: [
    'The session ID is replaced at sign-in and whenever privileges rise.',
    'Tokens stay out of URLs, logs, and any storage that a script on the page can read.',
    'A password is kept only as a one-way hash, is never logged, and cannot be taken over through its reset.',
    'This route itself limits how often sign-in can be tried.',
    'Access is refused by the query or the policy, and not merely hidden in the interface.',
  ],
  Payments: [
    "A provider's webhook has its signature compared in constant time before anything acts on it.",
    'Sending the same charge or refund twice moves money once.',
    'Every amount is computed on the server, and none is taken from the client.',
    'Card details and personal data are never logged.',
    'A refund, a credit or a change of plan is made only for a caller who is entitled to it.',
  ],
  'User input': [
    'Each input is validated at the point of entry.',
    'No input is concatenated into SQL, a shell command, HTML or a file path.',
    'An upload is restricted in type and size, and cannot come back as something that executes.',
    'No input is run as code or as a template, and what is output is escaped.',
  ],
  'External APIs': [
    'Credentials are read from a secret store, and none is written in the source.',
    'Where the partner expects signed requests or mutual authentication, it is in place.',
    "The partner's error messages are not passed on to the client.",
    'Each outgoing call is bounded in time and in retries.',
  ],
  'File storage': [
    'A private file is reached only through a signed link.',
    'Each bucket permits the least that it needs to. One made public is Critical unless that is shown to be meant.',
    'The type and the size of each upload are checked.',
    'No input can move an object key out of the folder meant for it.',
  ],
  PII: [
    'No personal data lies in a public bucket, or in a table that clients can read.',
    'Personal data can be erased, or expires.',
    'Logs, analytics and error reports receive no personal data.',
    'Who may read personal data is enforced in the query.',
  ],
} as const satisfies Record<string, readonly string[]>;

export type CategoryName = keyof typeof CHECKLISTS;

export const SEVERITY_GUIDE = {
  Critical: 'exploitable as it is: sign-in bypassed, a payment webhook unverified, injection, private data exposed',
  High: 'exploitable in some conditions: a double charge, unlimited sign-in attempts, a token in a log',
  Medium: 'a defence is there, but incomplete',
  Low: 'hardening',
} as const;
