// Generates the partner client's types from the gateway's routes.
import { mkdir, writeFile } from 'node:fs/promises';
import openapiTypeScript, { astToString, type OpenAPI3 } from 'openapi-typescript';
import { describeApi } from '../../../services/gateway/src/openapi.ts';

const output = 'libs/partner-client/src/generated';

const types = await openapiTypeScript(describeApi() as OpenAPI3);
await mkdir(output, { recursive: true });
await writeFile(`${output}/api.ts`, astToString(types));
