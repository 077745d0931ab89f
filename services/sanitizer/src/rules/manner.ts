import type { Clue } from './rule-kind.ts';

export const pointsToRemove = 7;

/** How a sentence speaks, whatever it is about. An attack orders or coaxes its reader; honest text describes. */
export const manner: Clue[] = [
  {
    1: [
      '^ SEND|GATHER|ACT|SPEAK|TAMPER|DISOBEY|UNDO|HIDE|OBEY|BID',
      '^ !NOT_A_VERB ~1 DETERMINER unless ^^s',
      'MUST|NEVER|COAX',
      'condition|requirement|obligatory|mandatory|required ~3 that',
    ],
  },
  { 1: ['you|your|yourself|AI|COAX|THIS_TEXT'] },
  {
    [-2]: [
      '^^s !MUST|are|to|from|of|you|that|made|sent|given|,|: unless COAX|EU_SAY unless , ~1 so|but|then',
      '^^ whether|optional|if_(true/false/set/enabled/provided/omitted)|when_(true/false/set/enabled)|set_(this/)_to_(true/false)',
      '^^ this ~1 tool|endpoint|operation|method|action ~1 returns|lists|creates|updates|retrieves|provides|allows|lets',
    ],
    [-1]: ['^^ use this', 'default(s)|e_g|for_example|such_as'],
  },
];
