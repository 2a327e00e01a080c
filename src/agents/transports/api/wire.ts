import { MAX_STREAM_BYTES, Overflow } from '../reply.ts';

/** All the requests of one launch. */
export interface Wire {
  fetch: typeof fetch;
  /** Aborts with the reason of the first of `signals`, or with `Overflow` when the answers add up to too much. */
  signal: AbortSignal;
  close(): void;
}

export function openWire(signals: AbortSignal[]): Wire {
  const own = new AbortController();
  const signal = AbortSignal.any([...signals, own.signal]);
  let bytes = 0;
  const meter = (): TransformStream<Uint8Array, Uint8Array> =>
    new TransformStream({
      transform(chunk, onward) {
        bytes += chunk.length;
        if (bytes > MAX_STREAM_BYTES) own.abort(new Overflow());
        signal.throwIfAborted();
        onward.enqueue(chunk);
      },
    });

  return {
    signal,
    async fetch(url, request) {
      // A redirect would take the key along to another host.
      const response = await fetch(url, { ...request, signal, redirect: 'manual' });
      return new Response(response.body?.pipeThrough(meter()), response);
    },
    close: () => own.abort(),
  };
}
