# What language models and voices write, and the directions that it stands for. docs/acting.md
# lists the directions. Origin: model-written, after the tags of SSML, ElevenLabs, Cartesia, Azure,
# Amazon Polly and Orpheus, and the asides in chat models' replies.
#
# Each group maps directions to phrases of one or two words. "" is for those that do nothing.

# These are passed over, so that "shakes her head" is "shakes head".
fillers: a an the his her its my their your to at in with and of very o um uma para com e

# An action makes a direction of the aside that it begins: *smiles warmly*, (laughs), [sighs].
actions:
  "[happy]": >-
    smiles, smiling, grins, grinning, beams, beaming, smirks, winks, winking, blushes, brightens,
    eyes light, eyes twinkle, eyes sparkle, looks happy, looks pleased, sorri, sorrindo, pisca
  "[laugh]": >-
    laughs, laughing, laughter, chuckles, chuckling, giggles, giggling, snickers, snorts, cackles,
    risos, risada, risadas, ri, rindo, gargalha
  "[nod]": nods, nodding, bows, assente, acena cabeça, concorda
  "[shake]": shakes head, shaking head, balança cabeça
  "[concerned]": >-
    frowns, frowning, winces, grimaces, pouts, sobs, sobbing, cries, crying, furrows brow,
    looks sad, looks worried, looks concerned, chora, chorando, franze
  "[thinking]": >-
    thinks, ponders, pondering, hesitates, muses, tilts head, scratches head, strokes chin,
    taps chin, looks thoughtful, looks puzzled, looks confused, pensa, pensando
  "[surprised]": >-
    gasp, gasps, gasping, eyes widen, raises eyebrow, raises eyebrows, looks surprised, jaw drops,
    arregala
  "[look left]": looks left, glances left, olha esquerda
  "[look right]": looks right, glances right, looks away, glances away, olha direita
  "[look up]": looks up, glances up, rolls eyes, olha cima
  "[look down]": looks down, glances down, olha baixo
  "[look back]": looks back, looks you
  "[pause 0.5]": pause, pauses, pausa
  "": >-
    sigh, sighs, sighing, exhales, inhales, breathes, deep breath, takes breath, takes deep,
    clears throat, coughs, coughing, sneezes, sniffs, sniffles, yawns, groans, gulps, swallows,
    hums, sings, singing, whistles, whispers, whispering, shouts, shouting, screams, mutters,
    mumbles, stammers, wheezing, shrugs, waves, waving, claps, clapping, applause, blinks, leans,
    adjusts, gestures, looks around, slams, knocks, rings, ringing, beeps, accent,
    suspira, suspiro, sussurra, sussurrando, tosse, acena, aplausos

# Other words are directions only in square brackets or as tags, since "I am *happy*" is emphasis.
words:
  "[neutral]": calm, calmly, serious, seriously, normal, deadpan, flatly, neutro, calmo, sério
  "[happy]": >-
    smile, grin, wink, happy, happily, excited, excitedly, cheerful, cheerfully, delighted, joyful,
    joy, friendly, playful, playfully, amused, enthusiastic, enthusiastically, proud, content,
    mischievously, feliz, alegre, animado, animada, sorriso
  "[laugh]": laugh, chuckle, giggle
  "[concerned]": >-
    frown, sad, sadly, sadness, sorrowful, concerned, worried, nervous, nervously, anxious, scared,
    fearful, angry, angrily, annoyed, frustrated, disappointed, apologetic, sympathetic,
    empathetic, triste, preocupado, preocupada
  "[thinking]": >-
    think, thinking, thoughtful, thoughtfully, curious, curiously, confused, puzzled, hesitant,
    pensativo, pensativa
  "[surprised]": surprise, surprised, shocked, amazed, astonished, surpreso, surpresa
  "[nod]": nod
  "[shake]": shake head, head shake
  "[pause 0.2]": short pause, brief pause, pause weak, pause x
  "[pause 1]": long pause, dramatic pause, pause strong
  "": >-
    pause none, soft, softly, gentle, gently, quiet, quietly, loud, loudly, slow, slowly, quickly,
    warm, warmly, light, lightly, slightly, big, sarcastic, sarcastically, dramatically, tired,
    whisper, breath, cough, sniffle, yawn, groan, shrug, voice, tone, strong, music,
    silence, noise, inaudible, música

# An emoji takes effect at the word that it stands beside, and stays in the captions.
emoji:
  "[happy]": 😀😃😄😁🙂😊☺😇😉😍🥰😘🤗🤩🥳😎😋😺❤
  "[laugh]": 😂🤣😆😅😹
  "[concerned]": 😟😕🙁☹😞😔😢😭🥺😥😰😨😣😖😬😠😡💔
  "[thinking]": 🤔🧐🤨
  "[surprised]": 😮😯😲😳😱🤯
  "[nod]": 👍👌
  "[shake]": 👎🙅

# What a tag is read as, in square brackets, with its attributes filled in. Any other is read as its
# own name, like <laugh>, and does nothing if that is no direction.
tags:
  break: pause {time} {strength}
  mark: mark {name}
  bookmark: mark {mark}
  emotion: "{value}"
  amazon:emotion: "{name}"
  mstts:express-as: "{style}"
# These tags may stand within a word, and these end a paragraph.
inline tags: b i u em strong sub sup span
block tags: p div li ul ol tr td h1 h2 h3 h4 h5 h6
