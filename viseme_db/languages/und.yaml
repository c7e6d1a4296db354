# Any language that has no file of its own. A file is named by the first part of its BCP 47 tag.

# Letters that this language's transcripts use for another sound.
letters: {}
# Vowels that clear speech neither lengthens, spreads nor rounds, when short and alone in a phone.
lax: ɪ ʏ ʊ ʌ ə
# Visemes that pull on the lips in their own way here, and their rows in motion.yaml. "glide to ih"
# means ih as the lesser part of a diphthong.
vowel_groups: {}
# How espeak-ng and Piper are to read a sentence that has digits. `rules` maps a regular expression
# to what is said for it, and each works on the result of those before. In a rule, <name> stands for
# one of the `terms`. In what is said, it is the text that the term matched, and <name list> is that
# text's entry in one of the lists of `words`, if it has one.
reading: {terms: {}, words: {}, rules: {}}
