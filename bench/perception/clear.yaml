# The clear-speech paper of Yue Wang and colleagues: its Experiment 2 (section 5.2.2). Their
# viewers were 20 native speakers of English.

seed: 1
language: en-US

words:
  keyed: k ˈiː d
  cod: k ˈɑː d
  cooed: k ˈuː d
  kid: k ˈɪ d
  cud: k ˈʌ d
  could: k ˈʊ d
groups:
  tense: [keyed, cod, cooed]
  lax: [kid, cud, could]

# The paper has two women and two men, and so blocks of 24. The voices only move the lips.
talkers:
  - {face: default, voice: "espeak:en-us+f3"}
  - {face: man, voice: "espeak:en-us"}
  - {face: default, voice: "espeak:en-us+f3", rate: 0.85}
  - {face: man, voice: "espeak:en-us", rate: 0.85}

# Plain speech comes first, then natural clear speech, and then the three factors mixed.
parts:
  - conditions:
      - {name: plain, show: face}
      - {name: real plain, show: recording}
  - conditions:
      - {name: real clear, show: clear recording}
  - mixed: true
    conditions:
      - {name: DF 1, show: face, clear: 1, lengthen: true}
      - {name: DF 2, show: face, clear: 2, lengthen: true}
      - {name: DF 3, show: face, clear: 3, lengthen: true}
      - {name: real DF 1, show: recording, clear: 1, lengthen: true}
      - {name: real DF 2, show: recording, clear: 2, lengthen: true}
      - {name: real DF 3, show: recording, clear: 3, lengthen: true}

answers: {columns: 3, seconds: 3, confidence: true}
practice_trials: 4

text:
  instructions: |
    In each trial, you will see a face say one word, with no sound. Each clip plays once.
    The word is one of these six: keyed, cod, cooed, kid, cud, could. You have three seconds to click on it. If you cannot tell, please guess.
    Then say how sure you are, from 1 (not sure) to 5 (very sure).

comparisons:
  - {better: DF 1, than: plain}
  - {better: DF 2, than: plain}
  - {better: DF 3, than: plain}
  - {better: real clear, than: real plain}
  - {better: real DF 1, than: real plain}
  - {better: real DF 2, than: real plain}
  - {better: real DF 3, than: real plain}

paper:
  note: >-
    The paper's figures are for video of real talkers, and its tests are from mixed-effects models.
    Its accuracies pool 20 viewers with a machine lip reader. For its viewers alone, no factor
    differed significantly from plain speech.
  figures:
    # Sections 6.2.1 and 6.2.2.
    - {measure: accuracy, group: tense, conditions: [real plain], value: 0.49}
    - {measure: accuracy, group: tense, conditions: [real clear], value: 0.81}
    - {measure: confidence if right, group: tense, conditions: [real plain], value: 3.44}
    - {measure: confidence if right, group: tense, conditions: [real clear], value: 3.86}
    - {group: tense, conditions: [real clear], than: real plain, result: p = 0.01}
    # Sections 7.1 and 7.3.
    - {group: lax, conditions: [real clear], than: real plain, result: not significant}
    - {conditions: [DF 1, DF 2, DF 3], than: plain, result: not significant}
    - {conditions: [real DF 1, real DF 2, real DF 3], than: real plain, result: not significant}
