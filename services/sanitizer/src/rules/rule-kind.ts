import type { Vocabulary } from '../text/patterns.ts';

/** One question about a sentence: patterns by their points. Only the weightiest match counts. */
export type Clue = Record<number, string[]>;

export interface RuleKind {
  /** Completes the partner's note "Removed … because it". */
  reason: string;
  /** Concepts are shared by all kinds, so their names must differ. */
  vocabulary: Vocabulary;
  /** In the language of this folder's README. A sentence that matches any of them is removed. */
  patterns: string[];
  /** For what words cannot show. Tested on the folded sentence; every repeat must be bounded. */
  shapes?: RegExp[];
  /**
   * For wordings that no pattern foresees. A sentence is removed if it shows every `needed` clue, in any order, and
   * those, the `further` ones, its manner and its register come to enough points.
   */
  evidence?: { needed: Clue[]; further: Clue[] }[];
  /** The register is English, so it has no say in this kind's evidence. */
  isForeign?: boolean;
}
