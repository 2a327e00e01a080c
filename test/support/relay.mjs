// The process behind test/support/reviewer.ts. Its argument is the test's port.
import { request } from 'node:http';
import { json } from 'node:stream/consumers';

const asked = { ...(await json(process.stdin)), pid: process.pid, env: process.env };
const options = { host: '127.0.0.1', port: process.argv[2], method: 'POST' };
request(options, (response) => response.pipe(process.stdout)).end(JSON.stringify(asked));
