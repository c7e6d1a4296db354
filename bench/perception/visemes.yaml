# Costa and De Martino, "Assessing the Visual Speech Perception of Sampled-Based Talking Heads",
# section 3. Their viewers were 40 native speakers of Brazilian Portuguese.

seed: 1
language: pt-BR
carrier: Ela fala {word}.

# 'CVCV, with the last vowel reduced. The paper gives no spellings, so these are ours.
words:
  pipi: p ˈi p ɪ
  fifi: f ˈi f ɪ
  titi: t ˈi t ɪ
  sissi: s ˈi s ɪ
  lili: l ˈi l ɪ
  chichi: ʃ ˈi ʃ ɪ
  lhilhi: ʎ ˈi ʎ ɪ
  kiki: k ˈi k ɪ
  rirri: ɣ ˈi ɣ ɪ
  papa: p ˈa p ɐ
  fafa: f ˈa f ɐ
  tata: t ˈa t ɐ
  sassa: s ˈa s ɐ
  lala: l ˈa l ɐ
  chacha: ʃ ˈa ʃ ɐ
  lhalha: ʎ ˈa ʎ ɐ
  kaka: k ˈa k ɐ
  rarra: ɣ ˈa ɣ ɐ
  pupu: p ˈu p ʊ
  fufu: f ˈu f ʊ
  tutu: t ˈu t ʊ
  sussu: s ˈu s ʊ
  lulu: l ˈu l ʊ
  chuchu: ʃ ˈu ʃ ʊ
  lhulhu: ʎ ˈu ʎ ʊ
  kuku: k ˈu k ʊ
  rurru: ɣ ˈu ɣ ʊ

talkers:
  - {face: default, voice: "espeak:pt-br+f3", rate: 0.8}

snr_db: [-12, -18, -24]
picture_cm: 13  # That makes the face about 7 cm tall, as in the paper.

# The paper morphs from key to key. To test talkhead's usual motion too, add
#   - {name: natural motion, show: face}
parts:
  - conditions:
      - {name: sound alone, show: nothing}
      - {name: simple visemes, show: face, motion: keyframe, visemes: simple}
      - {name: context visemes, show: face, motion: keyframe, visemes: context}
      - {name: real talker, show: recording}

answers: {columns: 9, none: true, confirm: true}
practice_trials: 4

text:
  instructions: |
    In each trial, you will hear "Ela fala" and then a nonsense word, in noise. Sometimes you will also see a face. Each clip plays once.
    The word has a consonant, a vowel, a consonant and a vowel, and is stressed on its first syllable. It may be a word that is not on the screen.
    Choose the word that you understood, then press Confirm. Please choose one even if you are in doubt. Choose "None of these" only if you have no idea at all, or understood some other word.

comparisons:
  - {better: simple visemes, than: sound alone}
  - {better: context visemes, than: sound alone}
  - {better: real talker, than: sound alone}
  - {better: context visemes, than: simple visemes}
  - {better: real talker, than: simple visemes}
  - {better: real talker, than: context visemes}

paper:
  note: >-
    The paper's figures are from Costa and De Martino's 40 viewers, with a recorded voice and
    photographs of a real face. It gives accuracy only as a graph, and its gains are approximate.
  figures:
    # Table 3.
    - {measure: RVC, conditions: [simple visemes], snr_db: -12, value: 0.70}
    - {measure: RVC, conditions: [simple visemes], snr_db: -18, value: 0.76}
    - {measure: RVC, conditions: [simple visemes], snr_db: -24, value: 0.83}
    - {measure: RVC, conditions: [context visemes], snr_db: -12, value: 0.89}
    - {measure: RVC, conditions: [context visemes], snr_db: -18, value: 0.91}
    - {measure: RVC, conditions: [context visemes], snr_db: -24, value: 0.83}
    # Section 4.
    - {measure: gain, conditions: [simple visemes, context visemes], snr_db: -24, value: 0.30}
    - {measure: gain, conditions: [real talker], snr_db: -24, value: 0.46}
    - {conditions: [simple visemes, context visemes, real talker], than: sound alone, result: p < 0.001}
    - {conditions: [real talker], than: simple visemes, result: p < 0.001}
    - {conditions: [real talker], than: context visemes, snr_db: -12, result: not significant}
    - {conditions: [real talker], than: context visemes, snr_db: -18, result: not significant}
    - {conditions: [real talker], than: context visemes, snr_db: -24, result: "p < 0.001, U = 1414"}
    # Figure 4. Its third panel is -24 dB, so we take the first two to be -12 and -18 dB.
    - {conditions: [context visemes], than: simple visemes, snr_db: -12, result: "p < 0.001, U = 1260"}
    - {conditions: [context visemes], than: simple visemes, snr_db: -18, result: "p < 0.001, U = 1309"}
    - {conditions: [context visemes], than: simple visemes, snr_db: -24, result: not significant}
