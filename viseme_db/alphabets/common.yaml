# What all alphabets share. Letter case does not matter in this file.
#
# Every other file here but ipa.yaml and languages.yaml is one alphabet, with these keys:
#   phones         pairs of a label and its IPA; "-" is silence
#   extends        an alphabet whose phones it also has
#   language       the one language that it serves
#   any_case       whether capitals mean nothing
#   marks          characters for stress or tone, which a label may also have
#   spelled        whether a label is any run of its symbols
#   unlikely       labels that can be spelled in it, but that no language has
#   syllable       a pattern of labels, with blanks between, that all its speech is made of
#   signs          a pattern that tells it from the others that fit. It is sought in the labels,
#                  with a blank on each side of each
#   needs_signs    whether it is detected only where its signs are
#   releases       triples of a closure, the label that follows it, and the IPA of that burst

# In the order of preference. The other cue sets are left out, because their formats name them.
detected: >-
  arpabet timit buckeye ipa sampa falabrasil romaji mbrola-br unilex mrpa pinyin misaki emu oculus
  preston-blair fleming-dobbs
cues: rhubarb azure polly oculus preston-blair fleming-dobbs
aliases: >-
  x-sampa sampa  xsampa sampa  festival arpabet  cmu arpabet  julius romaji  ufpalign falabrasil
  kokoro misaki  ovr oculus

# Short labels are words, and not phones, if these are among them.
short_words: is it of and you was are my by we be he at for have the to

# From HTK, Festival, TIMIT, Buckeye, Kaldi, P2FA, MAUS, Julius, MBROLA, Piper and other corpora.
# Any label in brackets is a pause too, unless it is among `unknown`.
pauses: >-
  sil sp pau h# # ## _ __ silb sile ssil !sil !enter !exit sent-start sent-end epi brth br ns nsn
  sp0 sp1 sp2 sp3 sp4 iver vocnoise ^ $ - * < > | , . ; ! ... …
# These are pauses among phones, but may be words among words.
noises: silence pause breath noise laugh lau lg cg ls ap ep exh inhale exhale exclude
# Speech that the aligner could not name.
unknown: spn oov unk unknown usb spoken_noise garbage gbg
