import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, Connection } from '@temporalio/client';
import { msToTs } from '@temporalio/common';
import { Fault, messageOf } from '../domain/errors.ts';
import { SEARCH_ATTRIBUTES } from '../domain/search.ts';

const CENTURY_SECONDS = 36_500 * 86_400;
const KEYWORD = 2;

/** History is the record, and the server's default is to delete it after a day. Returns whether that had to change. */
export async function keepHistories({ workflowService, options: { namespace } }: Client): Promise<boolean> {
  const { config } = await workflowService.describeNamespace({ namespace });
  if (Number(config?.workflowExecutionRetentionTtl?.seconds) >= CENTURY_SECONDS) return false;
  await workflowService.updateNamespace({
    namespace,
    config: { workflowExecutionRetentionTtl: msToTs(CENTURY_SECONDS * 1000) },
  });
  return true;
}

/** For a server that is not ours: registers the attributes that it lacks, and waits until they can be used. */
export async function registerSearchAttributes(client: Client): Promise<void> {
  const { namespace } = client.options;
  const { operatorService } = client.connection as Connection;
  try {
    await client.workflowService.describeNamespace({ namespace });
    const { customAttributes } = await operatorService.listSearchAttributes({ namespace });
    const missing = SEARCH_ATTRIBUTES.filter((name) => !(name in customAttributes));
    if (missing.length === 0) return;
    const searchAttributes = Object.fromEntries(missing.map((name) => [name, KEYWORD]));
    await operatorService.addSearchAttributes({ namespace, searchAttributes });
  } catch (error) {
    const names = SEARCH_ATTRIBUTES.join(', ');
    throw new Fault(
      `Cannot use the namespace "${namespace}": ${messageOf(error)} It must exist, and have or accept the keyword search attributes ${names}.`,
    );
  }
  const query = SEARCH_ATTRIBUTES.map((name) => `${name} = ''`).join(' AND ');
  const usable = (): Promise<boolean> => client.workflow.count(query).then(Boolean, () => false);
  for (let waited = 0; waited < 30_000 && !(await usable()); waited += 250) await sleep(250);
}
