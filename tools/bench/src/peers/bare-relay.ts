// The floor: it passes a call on with node:http and undici, and checks nothing.
import { Pool } from 'undici';
import { listenForParent, sendJson } from './listen.ts';

const upstream = new URL(process.argv[2]!);
const pool = new Pool(upstream.origin);
let id = 0;

listenForParent(async (body, request, response) => {
  const answer = await pool.request({
    method: 'POST',
    path: upstream.pathname + upstream.search,
    headers: { authorization: request.headers.authorization, 'content-type': 'application/json' },
    body: JSON.stringify({
      jsonrpc: '2.0',
      id: ++id,
      method: 'tools/call',
      params: JSON.parse(body) as unknown,
    }),
  });
  sendJson(response, ((await answer.body.json()) as { result: unknown }).result);
});
