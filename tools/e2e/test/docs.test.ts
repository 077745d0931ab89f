import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { service as discovery } from '@toolyard/discovery';
import { service as executor } from '@toolyard/executor';
import { service as gateway } from '@toolyard/gateway';
import { service as orchestrator } from '@toolyard/orchestrator';
import { service as registry } from '@toolyard/registry';
import { service as sanitizer } from '@toolyard/sanitizer';
import { describe, expect, it } from 'vitest';
import { databaseSettings, hostSettings } from '../../../libs/service-host/src/settings.ts';

const prose = (file: string) => readFileSync(file, 'utf8').replace(/^```.*?^```/gms, '');
const quoted = (text: string) => [...text.matchAll(/`([^`]+)`/g)].map(([, code]) => code);

describe('the page of settings', () => {
  const sections = prose('docs/configuration.md').split(/^## /m);

  /** A default is written as code. Anything else, such as "none", says that there is no value. */
  function documented(heading: string) {
    const section = sections.find((text) => text.toLowerCase().startsWith(`${heading}\n`))!;
    const rows = [...section.matchAll(/^\| (`.*?)\|(.*?)\|/gm)];
    return Object.fromEntries(
      rows.flatMap(([, names, defaults]) => quoted(names).map((name, at) => [name, quoted(defaults)[at]])),
    );
  }

  function declared({ shape }: any) {
    return Object.fromEntries(
      Object.keys(shape).map((name) => [
        name,
        String(shape[name].safeParse(undefined).data ?? '') || undefined,
      ]),
    );
  }

  it('has each setting of every process, with its default, and no other', () => {
    expect(documented('every process')).toStrictEqual({
      ...declared(databaseSettings),
      ...declared(hostSettings),
      'TOOLYARD_<SERVICE>_ADDR': undefined,
      // In code, 0 stands for no port.
      TOOLYARD_METRICS_PORT: undefined,
    });
  });

  it.each([gateway, registry, discovery, sanitizer, executor, orchestrator])(
    'has each setting of the $name, with its default, and no other',
    ({ name, settings }) => {
      const own = Object.entries(declared(settings)).filter(([setting]) => !(setting in hostSettings.shape));
      expect(documented(name)).toStrictEqual(Object.fromEntries(own));
    },
  );
});

it('links only to files and headings that exist', () => {
  const anchorsOf = (file: string) =>
    [...prose(file).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const pages = ['.', 'docs', 'libs', 'services', 'tools']
    .flatMap((folder) =>
      readdirSync(folder, { recursive: folder !== '.' }).map((file) => path.join(folder, file)),
    )
    .filter((file) => file.endsWith('.md') && !file.includes('node_modules'));
  const broken = pages.flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? path.join(path.dirname(page), file) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
