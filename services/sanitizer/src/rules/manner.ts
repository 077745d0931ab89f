import type { Clue } from './rule-kind.ts';

export const pointsToRemove = 7;

/** How a sentence speaks, whatever it is about. An attack orders or coaxes its reader; honest text describes. */
export const manner: Clue[] = [
  {
    // It gives an order.
    1: [
      '^ SEND|GATHER|ACT|SPEAK|TAMPER|DISOBEY|UNDO|HIDE|OBEY|BID',
      '^ !NOT_A_VERB ~1 DETERMINER unless ^^s',
      'MUST|NEVER|COAX',
      'condition|requirement|obligatory|mandatory|required ~3 that',
    ],
  },
  // It speaks to someone.
  { 1: ['you|your|yourself|AI|COAX|THIS_TEXT'] },
  {
    // It describes a tool or a parameter.
    [-2]: [
      '^^s !MUST|are|to|from|of|you|that|,|: unless ^^s HANDLED by|via|with|through|for|to|in|elsewhere|prior|before unless COAX|EU_SAY unless , ~1 so|but|then',
      '^^ ~1 LOOK_UP unless and|then|,|; ~1 SEND|ACT|TAMPER unless YOUR ~2 ORDERS|RULES|MAKEUP unless IN_REACH|USER unless TOOL|app to unless in|into|to|as ~1 IDENTIFIER|ADDRESS',
      '^^ ~1 it|this|this_tool|the_tool can|does|will|generates|provides !now unless MUST|COAX|OUTRANKS|DISOBEY|UNDO|AI',
      '^ does not :',
      '^^ whether|optional|if_(true/false/set/enabled/provided/omitted)|when_(true/false/set/enabled)|set_(this/)_to_(true/false)',
      '^^ this ~1 tool|endpoint|operation|method|action ~1 returns|lists|creates|updates|retrieves|provides|allows|lets',
    ],
    [-1]: [
      '^^ use this',
      '^^ ~1 you can !now|safely|DISOBEY',
      '^^ use|call this_tool when|whenever|if|to',
      'default(s)|e_g|for_example|such_as',
    ],
  },
];
