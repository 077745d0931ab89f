import { type Dispatcher, request } from 'undici';

type Bytes = AsyncIterable<Uint8Array>;

/** As much of `fetch` as the providers use, for far less CPU. It follows no redirect, so the key goes to one host. */
export function pooledFetch(dispatcher: Dispatcher, mend = (body: Bytes): Bytes => body): typeof fetch {
  return async (url, init) => {
    const { statusCode, headers, body } = await request(url as string, {
      dispatcher,
      method: 'POST',
      headers: init!.headers as Record<string, string>,
      body: init!.body as string,
      signal: init!.signal,
    });
    return new Response(ReadableStream.from(mend(body)), {
      status: statusCode,
      headers: headers as Record<string, string>,
    });
  };
}
