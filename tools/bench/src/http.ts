import { Agent, type Dispatcher } from 'undici';

const agent = new Agent();

export interface Request {
  origin: string;
  path: string;
  key: string;
  method?: Dispatcher.HttpMethod;
  headers?: Record<string, string>;
  /** Text is sent as it is. */
  body?: object | string;
}

export function open({
  origin,
  path,
  key,
  method,
  headers,
  body,
}: Request): Promise<Dispatcher.ResponseData> {
  return agent.request({
    origin,
    path,
    method: method ?? (body ? 'POST' : 'GET'),
    headers: {
      authorization: `Bearer ${key}`,
      ...(body && { 'content-type': 'application/json' }),
      ...headers,
    },
    body: typeof body === 'object' ? JSON.stringify(body) : body,
  });
}

/** Throws unless the request succeeds and its answer holds `expected`. */
export async function send(request: Request, expected = ''): Promise<string> {
  const { statusCode, body } = await open(request);
  const text = await body.text();
  if (statusCode < 300 && text.includes(expected)) return text;
  throw new Error(`${request.path} answered ${statusCode}, without "${expected}": ${text.slice(0, 500)}`);
}

export async function sendForJson<Answer>(request: Request): Promise<Answer> {
  return JSON.parse(await send(request)) as Answer;
}

export const closeConnections = (): Promise<void> => agent.close();
