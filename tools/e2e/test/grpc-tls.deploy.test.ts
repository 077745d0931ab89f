import { execFile, execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { DiscoveryServiceDefinition } from '@toolyard/contracts';
import { GrpcChannel } from '@toolyard/rpc';
import { freePort } from '@toolyard/testing/ports';
import { ServeProcess } from '@toolyard/testing/processes';
import { callerToken, internalToken, testSettings } from '@toolyard/testing/settings';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { toolyard } from './command.ts';

const folder = mkdtempSync(path.join(tmpdir(), 'toolyard-test-'));
afterAll(() => rmSync(folder, { recursive: true }));

function makeCertificates(name) {
  execFileSync('deploy/make-secrets.sh', [path.join(folder, name)]);
  const file = (base) => path.join(folder, name, 'tls', base);
  return { ca: file('ca.crt'), cert: file('tls.crt'), key: file('tls.key') };
}
const [ours, theirs] = [makeCertificates('ours'), makeCertificates('theirs')];

const asSettings = (files) =>
  Object.fromEntries(
    Object.entries(files).map(([name, file]) => [`TOOLYARD_GRPC_TLS_${name.toUpperCase()}`, file]),
  );

async function serve(files) {
  const port = await freePort();
  const settings: any = { ...testSettings, ...asSettings(files), TOOLYARD_GRPC_PORT: `${port}` };
  const discovery = new ServeProcess(['discovery'], settings);
  await discovery.start();
  afterAll(() => discovery.kill());
  return port;
}

async function isAnswered(address, files?) {
  const tls =
    files &&
    Object.fromEntries(Object.entries<string>(files).map(([name, file]) => [name, readFileSync(file)]));
  const channel = new GrpcChannel({ address, token: internalToken, tls });
  onTestFinished(() => channel.close());
  const request = DiscoveryServiceDefinition.methods.discoverTools.requestType.decode(new Uint8Array());
  const { code } = await channel
    .client(DiscoveryServiceDefinition)
    .discoverTools(request)
    .catch((error) => error);
  return code !== 'unavailable';
}

describe('TLS', async () => {
  const port = await serve({ cert: ours.cert, key: ours.key });

  it.each([
    ['trusts its authority', 'localhost', { ca: ours.ca }, true],
    ['speaks plain text', 'localhost', undefined, false],
    ['trusts another authority', 'localhost', { ca: theirs.ca }, false],
    ['expects a name that the certificate lacks', '127.0.0.1', { ca: ours.ca }, false],
  ])('with a client that %s', async (_, host, files, answered) => {
    expect(await isAnswered(`${host}:${port}`, files)).toBe(answered);
  });
});

describe('mutual TLS', async () => {
  const address = `localhost:${await serve(ours)}`;

  it.each([
    ['a certificate from its authority', ours, true],
    ['no certificate', { ca: ours.ca }, false],
    ['a certificate from another authority', { ...theirs, ca: ours.ca }, false],
  ])('with a client that has %s', async (_, files, answered) => {
    expect(await isAnswered(address, files)).toBe(answered);
  });

  it('still needs a token for reflection, and none for health', async () => {
    const grpcurl = async (...args) =>
      (
        await promisify(execFile)('grpcurl', [
          '-cacert',
          ours.ca,
          '-cert',
          ours.cert,
          '-key',
          ours.key,
          ...args,
        ])
      ).stdout;
    await expect(grpcurl(address, 'list')).rejects.toThrow('Unauthenticated');
    expect(await grpcurl('-H', `authorization: Bearer ${callerToken}`, address, 'list')).toContain(
      'DiscoveryService',
    );
    const health = [
      '-import-path',
      'node_modules/grpc-health-check/proto',
      '-proto',
      'health/v1/health.proto',
    ];
    expect(await grpcurl(...health, address, 'grpc.health.v1.Health/Check')).toContain('"SERVING"');
  });
});

it.each([
  [{ cert: ours.cert, key: theirs.key }, 'TOOLYARD_GRPC_TLS_KEY is not the key of TOOLYARD_GRPC_TLS_CERT'],
  [{ cert: ours.cert }, 'TOOLYARD_GRPC_TLS_CERT and TOOLYARD_GRPC_TLS_KEY must be set together'],
  [{ ...ours, ca: ours.key }, 'TOOLYARD_GRPC_TLS_CA must name a readable PEM file'],
])('does not start with the wrong files (%#)', async (files, message) => {
  expect(await toolyard(['serve', 'discovery'], { ...testSettings, ...asSettings(files) })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(message),
  });
});
