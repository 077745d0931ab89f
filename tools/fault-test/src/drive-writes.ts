import { setTimeout as sleep } from 'node:timers/promises';
import { chance } from './chance.ts';
import { ledgerTools } from './ledger-server.ts';
import type { Partner, Receipt } from './partner.ts';

export interface Load {
  seed: number;
  writes: number;
  merchants: number;
  /** How many times to call `disrupt`, at points spread over the writes. */
  disruptions: number;
  /** Harms the platform, and resolves once it is whole again. Writes that are under way go on meanwhile. */
  disrupt: (index: number) => Promise<void>;
}

const writesAtOnce = 32;
const impatientRate = 0.25;
const giveUpAfterMs = 120_000;

/** Makes every write until it is acknowledged, as a careful client would, and answers with the acknowledgements. */
export async function driveWrites(partner: Partner, load: Load): Promise<Receipt[]> {
  const { seed, writes, merchants, disruptions, disrupt } = load;
  const acknowledged: Receipt[] = [];
  const postponed: number[] = [];
  let next = 0;
  let disrupted = 0;
  let disruption: Promise<void> | undefined;

  async function send(write: number): Promise<boolean> {
    const tool = chance(seed, 'tool', write) < 0.5 ? ledgerTools.never : ledgerTools.transactional;
    const receipt = await partner.write(write, `merchant-${write % merchants}`, tool);
    if (receipt) acknowledged.push(receipt);
    return receipt !== undefined;
  }

  async function insist(write: number): Promise<void> {
    for (const deadline = Date.now() + giveUpAfterMs; !(await send(write)); await sleep(100)) {
      if (Date.now() > deadline) throw new Error(`Write ${write} had no answer in ${giveUpAfterMs} ms.`);
    }
  }

  const disruptionIsDue = () =>
    disrupted < disruptions &&
    next >= ((disrupted + 0.25 + chance(seed, 'when', disrupted) / 2) * writes) / disruptions;

  // Some clients ask again at once and meet their first request still running. The rest leave it to recovery.
  async function makeWrites(): Promise<void> {
    while (next < writes) {
      if (!disruption && disruptionIsDue())
        disruption = disrupt(disrupted++).finally(() => (disruption = undefined));
      const write = next++;
      if (await send(write)) continue;
      if (chance(seed, 'impatient', write) < impatientRate) await insist(write);
      else postponed.push(write);
      await disruption;
    }
  }

  const sideBySide = (work: () => Promise<void>) => Promise.all(Array.from({ length: writesAtOnce }, work));
  await sideBySide(makeWrites);
  await disruption;
  if (disrupted < disruptions)
    throw new Error(`${writes} writes left time for only ${disrupted} disruptions.`);
  await sideBySide(async () => {
    while (postponed.length > 0) await insist(postponed.pop()!);
  });
  return acknowledged;
}
