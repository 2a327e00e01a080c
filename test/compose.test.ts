import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, type TestContext, test } from 'vitest';
import { findProgram, need } from './support/needs.ts';
import { cleanEnvironment, scratchFolder } from './support/repo.ts';

const ROOT = join(import.meta.dirname, '..');

interface Service {
  image: string;
  command: string[] | null;
  environment: Record<string, string>;
  ports?: { host_ip?: string; published: string }[];
  volumes?: { type: string; source: string; target: string }[];
  healthcheck?: object;
  depends_on?: Record<string, { condition: string }>;
}

/** Has Compose check and resolve the file, which takes no Docker engine. */
async function resolveFile(context: TestContext, variables: Record<string, string>) {
  const compose = need(context, findProgram('docker-compose'), 'docker-compose');
  const home = await scratchFolder();
  context.onTestFinished(() => rm(home, { recursive: true }));
  const args = ['--file', 'docker-compose.yml', '--env-file', '/dev/null', 'config', '--format', 'json'];
  return execa(compose, args, { cwd: ROOT, env: { ...cleanEnvironment(home), ...variables }, extendEnv: false });
}

async function readServices(context: TestContext): Promise<Record<string, Service>> {
  const { stdout, stderr } = await resolveFile(context, { POSTGRES_PASSWORD: 'chosen' });
  expect(stderr).toBe('');
  return JSON.parse(stdout).services;
}

test('there is no default password', async (context) => {
  await expect(resolveFile(context, {})).rejects.toThrow('POSTGRES_PASSWORD');
  expect(await readServices(context)).toMatchObject({
    postgres: { environment: { POSTGRES_PASSWORD: 'chosen' } },
    schema: { environment: { SQL_PASSWORD: 'chosen' } },
    temporal: { environment: { POSTGRES_PWD: 'chosen' } },
  });
});

test('only the server and its UI are published, and on loopback', async (context) => {
  const ports = Object.values(await readServices(context)).flatMap(({ ports = [] }) => ports);
  expect(ports.map((port) => `${port.host_ip}:${port.published}`)).toEqual(['127.0.0.1:7233', '127.0.0.1:8233']);
});

test('images are pinned, and the schema comes from the version that serves it', async (context) => {
  const services = await readServices(context);
  for (const { image } of Object.values(services)) {
    expect(image).toMatch(/^(postgres:16|temporalio\/(server|admin-tools|ui):\d+\.\d+\.\d+)$/);
  }
  expect(services.schema?.image).toBe(services.temporal?.image.replace('server', 'admin-tools'));
});

test('each service waits until the one before it is healthy or done', async (context) => {
  const services = await readServices(context);
  expect(services).toMatchObject({
    postgres: { healthcheck: {} },
    schema: { depends_on: { postgres: { condition: 'service_healthy' } } },
    temporal: { healthcheck: {}, depends_on: { schema: { condition: 'service_completed_successfully' } } },
    namespace: { depends_on: { temporal: { condition: 'service_healthy' } } },
    ui: { healthcheck: {}, depends_on: { namespace: { condition: 'service_completed_successfully' } } },
  });
});

test('the files that the containers are told to read are mounted', async (context) => {
  const files = Object.values(await readServices(context)).flatMap(({ command, environment, volumes = [] }) =>
    [...(command ?? []), ...Object.values(environment)]
      .filter((word) => word.startsWith('/'))
      .map((path) => volumes.reduce((mapped, { source, target }) => mapped.replace(target, source), path)),
  );
  expect(files).toHaveLength(3);
  expect(files.filter((file) => !existsSync(file))).toEqual([]);
});
