import { createEmbeddedDatabase } from '@toolyard/testing/database';
import { expect, it } from 'vitest';
import { dumpEmbedded } from '../src/index.ts';
import { useDatabase } from './fixtures.ts';
import { expectMoveInto } from './move.ts';

const target = await useDatabase(createEmbeddedDatabase);

it('restores a backup into an empty embedded database, whole or not at all', () => expectMoveInto(target));

it('refuses to back up a folder that does not exist', async () => {
  await expect(dumpEmbedded(`${import.meta.dirname}/missing`)).rejects.toThrow('no embedded database');
});
