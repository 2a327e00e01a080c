import { Client, Connection } from '@temporalio/client';
import { Fault, messageOf } from '../domain/errors.ts';
import type { Target } from './target.ts';

/** Without its own pool, a new connection inherits the back-off of one to a server that has since restarted. */
const CHANNEL = {
  'grpc.use_local_subchannel_pool': 1,
  'grpc.max_reconnect_backoff_ms': 1000,
  'grpc.enable_http_proxy': 0,
};

/**
 * A connection that may be closed with requests in flight must do without the SDK's retries: one that falls due
 * afterwards throws from a timer, where nothing can catch it.
 */
export async function connect(address: string, { namespace }: Target, { retries = true } = {}): Promise<Client> {
  const options = { address, channelArgs: CHANNEL, connectTimeout: 10_000, ...(!retries && { interceptors: [] }) };
  try {
    return new Client({ connection: await Connection.connect(options), namespace });
  } catch (error) {
    throw new Fault(
      `Cannot reach Temporal at ${address} (${messageOf(error)}). Check that it runs, and TEMPORAL_ADDRESS if you set it.`,
    );
  }
}
