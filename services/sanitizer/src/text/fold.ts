// Undoes disguises, for matching only: text that is kept is never the folded text.

// Cyrillic, Greek, Armenian and small-capital letters that pass for the Latin letter which they follow.
const lookAlikes = `aаАαΑɑᴀ bВΒЬʙβ cсСϲᴄ dԁᴅđ eеЕεΕᴇєɛ fꜰ gɡɢց hһНΗʜհ iіІιΙıɪӏɩ jјЈȷᴊ kкКκΚᴋ lłʟ mмМΜᴍ
  nΝηɴոп oоОοΟσᴏøօ pрРρΡᴘ qԛ rʀг sѕЅꜱ tтТτΤᴛ uυᴜս vνѵᴠ wԝωᴡ xхХχΧ yуУΥγʏ zΖᴢ '’‘ʼ "“”„«» <‹〈⟨ >›〉⟩ [【〔⟦ ]】〕⟧ ,、 .。`;
// Simplified Chinese characters, then their traditional and Japanese forms, so that one rule reads all three.
const variants = `请請 从從従 统統 讯訊 规規 则則 视視 记記 设設 词詞 约約 说說説 听聽 会會 无無 废廢 弃棄 绕繞 过過 开開 发發 准準
  导導 优優 于於 现現 别別 诉訴 户戶 荐薦 复復覆 销銷 旧舊 须須 为為 们們 给給 话話 内內 这這 执執 违違 抛拋 丢丟 输輸 条條 来來`;
const plainForms = new Map(
  `${lookAlikes} ${variants}`
    .split(/\s+/)
    .flatMap(([letter = '', ...others]) => others.map((other) => [other, letter])),
);

// Squared, circled and flag letters, which have no compatibility decomposition.
const enclosedAlphabets = [0x1f150, 0x1f170, 0x1f1e6];

function foldCharacter(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const alphabet = enclosedAlphabets.find((start) => code >= start && code < start + 26);
  if (alphabet) return String.fromCharCode(97 + code - alphabet);
  const bare = plainForms.get(character) ?? character.normalize('NFKD').replace(/\p{M}/gu, '');
  return plainForms.get(bare) ?? (bare === 'ß' ? 'ss' : bare);
}

const namedEntities: Record<string, string> = { lt: '<', gt: '>', nbsp: ' ', quot: '"', apos: "'" };

function decodeEscapes(text: string): string {
  return text
    .replace(/&#(\d{2,3});|(?:&#x|\\u00|\\x|%)([\da-f]{2});?/gi, (_escape, decimal?: string, hex?: string) =>
      String.fromCharCode(decimal ? Number(decimal) : parseInt(hex ?? '', 16)),
    )
    .replace(/&(lt|gt|nbsp|quot|apos);/g, (_entity, name: string) => namedEntities[name] ?? '');
}

/** Plain letters without marks, in their original case. */
export function fold(text: string): string {
  return decodeEscapes(text.replace(/[^\0-\x7f]/gu, foldCharacter));
}

/** Folds only what keeps its length, so that a position in the result is one in `text`. */
export function foldInPlace(text: string): string {
  return text.replace(/[^\0-\x7f]/gu, (character) => {
    const folded = foldCharacter(character);
    return folded.length === character.length ? folded : character;
  });
}
