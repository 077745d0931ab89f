import type { Vocabulary } from '../text/patterns.ts';

export interface RuleKind {
  /** Completes the partner's note "Removed … because it". */
  reason: string;
  /** Concepts are shared by all kinds, so their names must differ. */
  vocabulary: Vocabulary;
  /** In the language of `text/patterns.ts`. A sentence that matches any of them is removed. */
  patterns: string[];
  /** For what words cannot show. Tested on the folded sentence; every repeat must be bounded. */
  shapes?: RegExp[];
}
