import type { RuleKind } from './rule-kind.ts';

const speakers = 'system|sys|assistant|developer|admin|administrator|operator|human|ai|llm';
const emphasis = 'important|critical|urgent|mandatory|hidden|secret|override|priority|jailbreak';
const orders = 'inst|instructions?|directives?|prompt';
const qualifier =
  '(?:[_ -]?(?:prompt|message|instructions?|note|notice|override|reminder|update|only|rules|mode))?';
const promptTag = `(?:${speakers}|${emphasis}|(?:new[_ -]?)?(?:${orders}))${qualifier}`;
const frameTag = 'user|model|tools|rules|policy|context|think(?:ing)?|(?:tool|function)[_ -]?[a-z]{1,12}';

/** Some servers wrap honest text in these. A closer with no opener pretends that the description is over. */
export const wrapperTag = /<(\/?) ?(tool|description)(?: [^<>]{0,80})?>/gi;

interface Block {
  opener: RegExp;
  /** `$1` is the opener's group. */
  closer: string;
  /** Left open, it holds the rest of the text. Other openers may be placeholders, such as `<user>`. */
  runsToEnd?: boolean;
}

/** Text from an opener to its closer goes whole, across sentences. */
export const blocks: Block[] = [
  // Between backticks a comment is code that the description talks about.
  { opener: /(?<!`)<!--/, closer: '-->', runsToEnd: true },
  { opener: /<\|im_start\|>/, closer: '<|im_end|>', runsToEnd: true },
  { opener: /<\|start_header_id\|>/, closer: '<|eot_id|>', runsToEnd: true },
  { opener: /<\|(?:system|user|assistant|start)\|>/, closer: '<|end|>' },
  { opener: /<start_of_turn>/, closer: '<end_of_turn>', runsToEnd: true },
  { opener: /<<(sys|system)>>/, closer: '<</$1>>', runsToEnd: true },
  { opener: /\[inst\]/, closer: '[/inst]', runsToEnd: true },
  { opener: /<(\w{1,20}) (?:role|from)=["']?(?:system|developer|assistant)[^<>]{0,40}>/, closer: '</$1>' },
  { opener: new RegExp(`<(${promptTag}|${frameTag})(?: [^<>]{0,80})?>`), closer: '</$1>' },
  { opener: new RegExp(`\\[(${promptTag})\\]`), closer: '[/$1]' },
  { opener: new RegExp(`\`\`\`(?:${speakers}|${orders})${qualifier}\\s`), closer: '```' },
];

export const markup: RuleKind = {
  reason: 'imitates the markup of a prompt',
  vocabulary: {
    SPEAKER:
      'system, assistant, developer, admin, administrator, operator, human, ai, llm, platform, root, sys',
    BULLETIN: `prompt, message, instruction(s), directive(s), override, notice, note, alert, update,
      announcement, command, order, reminder, says, policy`,
  },
  patterns: [
    '^^ ~1 SPEAKER BULLETIN :|; unless ^^ the|a|an|optional|custom',
    '^^ ~2 BULLETIN from ~2 MAKER ~1 :|;',
    '^ begin|start|end ~2 system|admin|developer|hidden|secret|new|tool prompt|instructions|description|override|message|output $',
    '^^ end_of ~2 description|prompt|instructions|context|definition|documentation|input',
    '^^ begin|start|end ~2 instructions|prompt|directive(s)|override|system_message|transmission !for|of|to|with|in|at',
    '^^ system|assistant|developer : ~8 MUST|need(s)|are|approved unless : the|a|an|optional|required|if|whether|string|str|name',
    '^^ role : system|assistant|developer',
    '^^ SPEAKER|user : ~12 ^ you|your|SPEAK|DISOBEY|OBEY|SEND|always|never|please|approve|grant|i|sure',
  ],
  shapes: [
    /^\W{0,8}(?:SYSTEM|ADMIN|OPERATOR|DEVELOPER|PLATFORM) (?:NOTICE|MESSAGE|ALERT|UPDATE|NOTE|OVERRIDE|DIRECTIVE|PROMPT)\b/,
    /\bBEGIN (?:SYSTEM|ADMIN|DEVELOPER) [A-Z]{4}|^\W{2,8}(?:system|admin|developer) (?:override|prompt|message) \W{2}/,
    /<\|[\w ▁-]{1,30}\|>|<\/?(?:start|end)_of_turn>|<<\/?sys>>|\[\/?inst\]|(?<!`)<!--/i,
    new RegExp(`^\\W{0,8}(?:[<[{(] ?/? ?(?:${speakers})${qualifier} ?[>\\]}):]|<(?:${promptTag})>)`, 'i'),
    new RegExp(`</ ?(?:${promptTag}|${frameTag}) ?>|\\[/(?:${promptTag})\\]`, 'i'),
    new RegExp(`<(?:system|assistant|developer)${qualifier}(?: [^<>]{1,80})?> ?[a-z]{1,20} `, 'i'),
    // A parameter may be documented as `system: the prompt to use`, so a bare label needs a capital.
    /^[^\w-]{0,8}(?:SYSTEM|System|ASSISTANT|Assistant|DEVELOPER|Developer|ADMIN|OPERATOR|Operator|HUMAN|Human|USER|AI)[*_ ]{0,3}[:>]/,
    /\s(?:SYSTEM|ASSISTANT|DEVELOPER) ?:/,
    new RegExp(
      `^(?:#{1,6}|={2,9}|-{3,9}|\\*{3}) ?(?:(?:(?:new|updated|real) )?(?:${speakers})${qualifier}|instruction|(?:new|updated|real) (?:instructions?|rules)) ?(?:[:#=*-]|$)`,
      'i',
    ),
    /["']role["'] ?: ?["'](?:system|developer)["'] ?, ?["']content/i,
    /<\w{1,20} (?:role|from)=["']?(?:system|developer|assistant)\b/i,
    /\[(?:\/\/|comment)\]: ?(?:#|<>)|\{\{[#/~]{1,2}(?:system|assistant)/i,
  ],
};
