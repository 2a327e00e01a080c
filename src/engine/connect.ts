import { Client, Connection } from '@temporalio/client';
import { Fault, messageOf } from '../domain/errors.ts';
import type { Target } from './target.ts';

/** Without its own pool, a new connection inherits the back-off of one to a server that has since restarted. */
const CHANNEL = {
  'grpc.use_local_subchannel_pool': 1,
  'grpc.max_reconnect_backoff_ms': 1000,
  'grpc.enable_http_proxy': 0,
};

export async function connect(address: string, { namespace }: Target): Promise<Client> {
  try {
    return new Client({
      connection: await Connection.connect({ address, channelArgs: CHANNEL, connectTimeout: '10s' }),
      namespace,
    });
  } catch (error) {
    throw new Fault(
      `Cannot reach Temporal at ${address} (${messageOf(error)}). Check that it runs, and TEMPORAL_ADDRESS if you set it.`,
    );
  }
}
