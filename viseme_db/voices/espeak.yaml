# Where espeak-ng's "IPA" is not standard, and what it means. Piper's voices use the same labels.
# Origin: the phoneme events of espeak-ng 1.51, over sample text in each of its languages.
all: {"-": "", "#": "", "^": "", "`": "", "[": "", A: ɑ, "N": ŋ, S: ʃ, X: χ, Z: ʒ}
languages:
  # The creak of stød does not show.
  da: {"?": ""}
  # y is the glide of "mãe", with the lips spread; æ is the weak a of "porta".
  pt: {"y": j, æ: ɐ}
  # y is the vowel of "mâine" and "мы", with the lips spread.
  ro: {"y": ɨ}
  ru: {"y": ɨ}

# Voices to use instead of others. The plain Mandarin one reads its own dictionary's pinyin as
# English, with the tones as numbers.
instead: {sit/cmn: sit/cmn-Latn-pinyin}

# Signs that espeak-ng passes over or misreads: * between numbers, # after a note's letter, and
# any other # or *. Origin: model-written, where espeak-ng 1.51's reading differed.
signs:
  cmn: {times: 乘, hash: 井号, star: 星号}
  de: {times: mal, hash: Raute, star: Stern}
  en: {times: times, sharp: sharp}
  es: {times: por}
  fr: {times: fois, sharp: dièse, hash: dièse, star: étoile}
  it: {times: per}
  ja: {times: かける, sharp: シャープ, hash: シャープ, star: こめじるし}
  nl: {times: keer, hash: hekje, star: sterretje}
  pt: {times: vezes, sharp: sustenido, hash: cerquilha}
  ru: {times: умножить на}

# The voice for words in Latin letters, where a language's own would read them as pinyin.
latin: {cmn: en-us}

# Pairs of IPA and espeak-ng's name for it, for phones that the user gives. A language's own come
# after those of all. Origin: what espeak-ng 1.51 says for each name.
phones:
  all: >-
    ˈ ' ˌ , ː :  a a  b b  d d  e e  f f  g g  ɡ g  h h  i i  j j  k k  l l  m m  n n  o o  p p  s s
    t t  u u  v v  w w  x x  y y  z z  r R  ɹ r  ɾ *  ʁ Q"  ɣ Q  χ X  ç C  β B  ð D  θ T  ʃ S  ʒ Z
    ʎ l^  ɲ n^  ŋ N  ɫ L  ʔ ?  ə @  ɛ E  ɔ O  ɪ I  ʊ U  ʌ V  ɑ A  ø Y  œ W
  en: "æ a  ɑ A:  ɑː A:  ɒ 0  ɜ 3:  ɜː 3:  ɝ 3:  ɚ 3  ɐ a#"
  pt: "ɐ &  ɐ̃ &~  ã &~  ẽ e~  ĩ i~  õ o~  ũ u~  ɨ y"
